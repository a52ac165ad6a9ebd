package org.leafbit;

import android.app.AlertDialog;
import android.content.ActivityNotFoundException;
import android.content.DialogInterface;
import android.content.Intent;
import android.net.Uri;
import android.os.Bundle;
import android.provider.MediaStore;
import android.view.View;
import android.widget.ImageView;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;

/** Choose the crop, take or pick a photo, and read the diagnosis. */
public final class MainActivity extends Screen {
  // Bits of a request code, which the system keeps for us if it kills the app meanwhile.
  private static final int CAMERA = 1, SAME_PLANT = 2;

  private Plant drawn;

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    open(
        R.layout.main,
        R.id.crop,
        R.id.take,
        R.id.pick,
        R.id.take_more,
        R.id.pick_more,
        R.id.history,
        R.id.benchmark);
  }

  @Override
  public void onClick(View button) {
    int id = button.getId();
    if (id == R.id.history) startActivity(new Intent(this, HistoryActivity.class));
    else if (id == R.id.benchmark) startActivity(new Intent(this, BenchmarkActivity.class));
    else if (id == R.id.crop) chooseCrop();
    else {
      int more = id == R.id.take_more || id == R.id.pick_more ? SAME_PLANT : 0;
      ask(more | (id == R.id.take || id == R.id.take_more ? CAMERA : 0));
    }
  }

  private void ask(int request) {
    Intent intent =
        (request & CAMERA) != 0
            ? Files.hand(
                this,
                new Intent(MediaStore.ACTION_IMAGE_CAPTURE),
                MediaStore.EXTRA_OUTPUT,
                Files.CAPTURE)
            : new Intent(Intent.ACTION_GET_CONTENT)
                .setType("image/*")
                .addCategory(Intent.CATEGORY_OPENABLE);
    try {
      startActivityForResult(intent, request);
    } catch (ActivityNotFoundException none) {
      app().problem = R.string.problem_no_app;
      run();
    }
  }

  @Override
  protected void onActivityResult(int request, int result, Intent data) {
    Uri photo =
        (request & CAMERA) != 0
            ? Files.uri(this, Files.CAPTURE)
            : data == null ? null : data.getData();
    if (result == RESULT_OK && photo != null) app().addPhoto(photo, (request & SAME_PLANT) != 0);
  }

  /** The model's crops, after null for any. */
  private List<String> crops() {
    List<String> crops = new ArrayList<>(new LinkedHashSet<>(app().model.card.crops));
    crops.remove(null);
    crops.add(0, null);
    return crops;
  }

  private String cropName(String crop) {
    return crop == null ? getString(R.string.any_crop) : new Words(this).crop(crop);
  }

  private void chooseCrop() {
    final List<String> crops = crops();
    String[] names = new String[crops.size()];
    for (int i = 0; i < names.length; i++) names[i] = cropName(crops.get(i));
    DialogInterface.OnClickListener chosen =
        new DialogInterface.OnClickListener() {
          @Override
          public void onClick(DialogInterface dialog, int index) {
            app().chooseCrop(crops.get(index));
          }
        };
    new AlertDialog.Builder(this).setItems(names, chosen).show();
  }

  @Override
  void draw() {
    boolean ready = app().model != null && app().pending == 0;
    Plant plant = ready ? app().plant : null;
    show(R.id.take, ready);
    show(R.id.pick, ready);
    show(R.id.benchmark, ready);
    say(
        R.id.crop,
        ready && crops().size() > 1 ? getString(R.string.chosen_crop, cropName(plant.crop)) : null);
    show(R.id.hint, ready && plant.readings.isEmpty());
    show(R.id.result, ready && !plant.readings.isEmpty());
    if (ready && !plant.readings.isEmpty() && plant != drawn) drawResult(drawn = plant);
  }

  private void drawResult(Plant plant) {
    Card card = app().model.card;
    Diagnosis diagnosis = app().diagnosis(plant);
    Words words = new Words(this);
    boolean answered = diagnosis.cause == null;
    String label = card.labels.get(diagnosis.top.get(0));
    List<String> names = new ArrayList<>();
    for (int index : diagnosis.top)
      names.add(words.name(card.labels.get(index), card.names.get(index)));
    StringBuilder others = new StringBuilder(getString(R.string.runners_up));
    for (int rank = 1; rank < names.size(); rank++) {
      others.append('\n').append(names.get(rank)).append(", ");
      others.append(words.percent(diagnosis.mean[diagnosis.top.get(rank)]));
    }

    ((ImageView) findViewById(R.id.photo))
        .setImageBitmap(Photos.bitmap(plant.preview, Plant.PREVIEW));
    findViewById(R.id.verdict)
        .setBackgroundResource(answered ? R.color.answered : R.color.declined);
    say(R.id.diagnosis, answered ? names.get(0) : getString(R.string.no_answer));
    say(
        R.id.sureness,
        answered ? getString(R.string.sureness, words.percent(diagnosis.confidence())) : null);
    say(
        R.id.reason,
        answered
            ? diagnosis.alone ? words.reason("one_class") : null
            : words.reason(diagnosis.cause.name()));
    int photos = plant.readings.size();
    say(R.id.photos, photos > 1 ? getString(R.string.photos_used, diagnosis.used, photos) : null);
    say(R.id.others, answered && names.size() > 1 ? others : null);
    say(R.id.signs, answered ? words.signs(label) : null);
    say(R.id.advice, answered ? words.advice(label) : null);
    show(R.id.unreviewed, answered);
  }
}
