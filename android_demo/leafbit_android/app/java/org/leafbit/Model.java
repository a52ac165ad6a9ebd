package org.leafbit;

import android.graphics.BitmapFactory;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/**
 * A file from `leafbit export`, which has passed its checksum and its golden pair on this phone.
 */
final class Model {
  final Card card;
  final String checksum;
  final Interpreter interpreter;
  final byte[] goldenPixels;

  Model(InputStream source) throws IOException {
    byte[] content = bytes(source);
    try {
      // The zip follows the flatbuffer. Its end record points to its list, and that to its start.
      ByteBuffer file = ByteBuffer.wrap(content).order(ByteOrder.LITTLE_ENDIAN);
      int start = file.getInt(file.getInt(content.length - 6) + 42);
      Map<String, byte[]> entries = new HashMap<>();
      ZipInputStream zip =
          new ZipInputStream(new ByteArrayInputStream(content, start, content.length - start));
      for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
        entries.put(entry.getName(), bytes(zip));
      }
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      digest.update(content, 0, start);
      checksum = new String(entries.get("flatbuffer.sha256"), "UTF-8");
      if (!new BigInteger(1, digest.digest()).equals(new BigInteger(checksum, 16))) {
        throw new IOException("The model has changed since it was exported");
      }
      card = new Card(new JSONObject(new String(entries.get("card.json"), "UTF-8")));
      interpreter = new Interpreter(content, 1);
      byte[] picture = entries.get("golden.png");
      goldenPixels =
          Photos.fit(
              BitmapFactory.decodeByteArray(picture, 0, picture.length),
              1,
              card.width,
              card.height);
      check(new JSONObject(new String(entries.get("golden.json"), "UTF-8")));
    } catch (JSONException | NoSuchAlgorithmException | RuntimeException error) {
      throw new IOException("The model is damaged: " + error, error);
    }
  }

  Reading read(byte[] pixels) throws IOException {
    return new Reading(interpreter.run(pixels), Reading.looks(pixels, card.width, card.height));
  }

  private void check(JSONObject golden) throws IOException, JSONException {
    JSONArray expected = golden.getJSONArray("probabilities");
    float[] found = interpreter.run(goldenPixels);
    if (found.length != card.labels.size())
      throw new IOException("The labels do not fit the model");
    for (int i = 0; i < found.length; i++) {
      if (!(Math.abs(found[i] - expected.getDouble(i)) <= golden.getDouble("tolerance"))) {
        throw new IOException("This phone computes the model wrongly");
      }
    }
  }

  private static byte[] bytes(InputStream source) throws IOException {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    Files.copy(source, content);
    return content.toByteArray();
  }
}
