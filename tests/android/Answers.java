package org.leafbit;

import static java.nio.file.Files.readString;
import static java.nio.file.Files.writeString;

import java.io.File;
import java.io.FileInputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.json.JSONArray;
import org.json.JSONObject;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.annotation.Config;

/** Answers the questions of test_app.py, which compares the answers with Python's. */
@RunWith(RobolectricTestRunner.class)
@Config(sdk = 35, application = android.app.Application.class)
public class Answers {
  @Test
  public void answer() throws Exception {
    Path folder = Path.of(System.getProperty("folder"));
    JSONObject asked = new JSONObject(readString(folder.resolve("questions.json")));
    JSONArray files = asked.getJSONArray("photos"), cases = asked.getJSONArray("rules");
    JSONArray photos = new JSONArray(), rules = new JSONArray();
    String path = asked.optString("model", null);
    Model model = path == null ? null : new Model(new FileInputStream(path));
    for (int i = 0; i < files.length(); i++) photos.put(photo(model, new File(files.getString(i))));
    for (int i = 0; i < cases.length(); i++) {
      rules.put(rule(new Card(asked.getJSONObject("card")), cases.getJSONArray(i)));
    }
    JSONObject answers = new JSONObject().put("photos", photos).put("rules", rules);
    writeString(folder.resolve("answers.json"), answers.toString());
  }

  private static JSONObject photo(Model model, File file) throws Exception {
    byte[] pixels = Photos.read(file, new int[] {model.card.width, model.card.height})[0];
    Reading reading = model.read(pixels);
    Diagnosis diagnosis = new Diagnosis(List.of(reading), model.card, null);
    JSONArray levels = new JSONArray();
    for (byte level : pixels) levels.put(level & 255);
    String label = model.card.labels.get(diagnosis.top.get(0));
    return new JSONObject()
        .put("pixels", levels)
        .put("looks", new JSONArray(reading.looks))
        .put("label", diagnosis.cause == null ? label : JSONObject.NULL);
  }

  private static JSONArray rule(Card card, JSONArray question) throws Exception {
    List<Reading> readings = new ArrayList<>();
    JSONArray rows = question.getJSONArray(1), looks = question.getJSONArray(2);
    for (int r = 0; r < rows.length(); r++) {
      Reading reading = new Reading(new float[card.labels.size()], new double[3]);
      for (int i = 0; i < card.labels.size(); i++) {
        reading.probabilities[i] = (float) rows.getJSONArray(r).getDouble(i);
      }
      for (int i = 0; i < 3; i++) reading.looks[i] = looks.getJSONArray(r).getDouble(i);
      readings.add(reading);
    }
    String crop = question.isNull(0) ? null : question.getString(0);
    Diagnosis diagnosis = new Diagnosis(readings, card, crop);
    return new JSONArray()
        .put(diagnosis.cause == null ? JSONObject.NULL : diagnosis.cause.name())
        .put(new JSONArray(diagnosis.top.stream().map(card.labels::get).toList()))
        .put(diagnosis.confidence())
        .put(diagnosis.alone && diagnosis.cause == null);
  }
}
