package org.leafbit;

import android.app.Application;
import android.net.Uri;
import android.os.Handler;
import android.os.Looper;
import android.util.AtomicFile;
import android.util.Log;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Holds the model and the plant, and does all work on one thread that outlives any screen. */
public final class App extends Application {
  /** Runs off the main thread. If it fails, the screen shows the string `problem`. */
  abstract static class Work {
    final int problem;

    Work(int problem) {
      this.problem = problem;
    }

    abstract void run() throws IOException;
  }

  final ExecutorService worker = Executors.newSingleThreadExecutor();
  History history;
  volatile Model model; // null until it has loaded and passed its self-check
  volatile Plant plant;
  // These three belong to the main thread.
  Runnable listener;
  int pending, problem;

  private AtomicFile stored;

  @Override
  public void onCreate() {
    super.onCreate();
    history = new History(this);
    stored = new AtomicFile(new File(getFilesDir(), "plant"));
    start(
        new Work(R.string.problem_model) {
          @Override
          void run() throws IOException {
            try (InputStream source = getAssets().open("model.tflite")) {
              Model loaded = new Model(source);
              plant = Plant.load(stored, loaded.checksum);
              model = loaded;
            }
          }
        });
  }

  void chooseCrop(final String crop) {
    start(
        new Work(R.string.problem_storage) {
          @Override
          void run() throws IOException {
            // The plant on the screen keeps its row, unless the crop was named only to correct it.
            boolean answered = !plant.readings.isEmpty() && diagnosis(plant).cause == null;
            keep(answered ? new Plant(plant.model, crop) : plant.withCrop(crop));
          }
        });
  }

  void addPhoto(final Uri photo, final boolean samePlant) {
    start(
        new Work(R.string.problem_photo) {
          @Override
          void run() throws IOException {
            // The last diagnosis must not stay on the screen as if it were this photo's.
            if (!samePlant) keep(new Plant(plant.model, plant.crop));
            File copy = Files.file(App.this, "photo");
            try (InputStream from = getContentResolver().openInputStream(photo);
                OutputStream to = new FileOutputStream(copy)) {
              Files.copy(from, to);
              int[] input = {model.card.width, model.card.height};
              byte[][] pixels = Photos.read(copy, input, new int[] {Plant.PREVIEW, Plant.PREVIEW});
              keep(plant.withLeaf(model.read(pixels[0]), pixels[1]));
            } finally {
              copy.delete();
              Files.file(App.this, Files.CAPTURE).delete();
            }
          }
        });
  }

  /** Deletes the plant that was begun at `time` from the history, or with null all of them. */
  void forget(Long time) throws IOException {
    history.delete(time);
    Files.file(this, Files.HISTORY).delete();
    if (plant != null && (time == null || time == plant.begun))
      keep(new Plant(plant.model, plant.crop));
  }

  Diagnosis diagnosis(Plant of) {
    return new Diagnosis(of.readings, model.card, of.crop);
  }

  void start(final Work work) {
    pending++;
    problem = 0;
    if (listener != null) listener.run();
    worker.execute(
        new Runnable() {
          @Override
          public void run() {
            int outcome = 0;
            try {
              work.run();
            } catch (IOException | RuntimeException | LinkageError | OutOfMemoryError error) {
              Log.e("leafbit", "Work failed", error);
              outcome = work.problem;
            }
            finish(outcome);
          }
        });
  }

  private void finish(final int outcome) {
    Runnable tell =
        new Runnable() {
          @Override
          public void run() {
            pending--;
            if (outcome != 0) problem = outcome;
            if (listener != null) listener.run();
          }
        };
    new Handler(Looper.getMainLooper()).post(tell);
  }

  private void keep(Plant next) throws IOException {
    next.save(stored);
    if (!next.readings.isEmpty()) {
      history.put(next.begun, next.readings.size(), next.crop, diagnosis(next), model.card);
    }
    plant = next;
  }
}
