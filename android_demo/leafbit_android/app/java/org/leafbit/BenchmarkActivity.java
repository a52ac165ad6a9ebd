package org.leafbit;

import android.os.Build;
import android.os.Bundle;
import android.view.View;
import java.io.IOException;

/** Times the app's model on this phone. */
public final class BenchmarkActivity extends Screen {
  private static final double SECONDS = 2;

  private volatile double[] times;

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    open(R.layout.benchmark, R.id.again);
    onClick(null);
  }

  @Override
  public void onClick(View button) {
    app()
        .start(
            new App.Work(R.string.problem_model) {
              @Override
              void run() throws IOException {
                times = Benchmark.time(app().model.interpreter, app().model.goldenPixels, SECONDS);
              }
            });
  }

  @Override
  void draw() {
    boolean done = times != null && app().pending == 0;
    show(R.id.again, done);
    say(R.id.times, done ? getString(R.string.times, times[0], times[1]) : null);
    say(
        R.id.machine,
        done
            ? Build.MODEL + "\nTFLite " + Interpreter.version() + ", " + Interpreter.kernel()
            : null);
  }
}
