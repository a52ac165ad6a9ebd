package org.leafbit;

import android.app.Activity;
import android.view.View;
import android.widget.TextView;

/** An activity that draws itself again whenever the app's work starts or ends. */
abstract class Screen extends Activity implements Runnable, View.OnClickListener {
  App app() {
    return (App) getApplication();
  }

  /** Shows the present state. */
  abstract void draw();

  void open(int layout, int... buttons) {
    setContentView(layout);
    for (int button : buttons) findViewById(button).setOnClickListener(this);
  }

  /** Hides the view where there is no text. */
  void say(int view, CharSequence text) {
    ((TextView) findViewById(view)).setText(text);
    show(view, text != null);
  }

  void show(int view, boolean shown) {
    findViewById(view).setVisibility(shown ? View.VISIBLE : View.GONE);
  }

  @Override
  public void run() {
    int status = app().model == null ? R.string.problem_model : app().problem;
    if (app().pending > 0) status = R.string.working;
    say(R.id.status, status == 0 ? null : getString(status));
    draw();
  }

  @Override
  protected void onResume() {
    super.onResume();
    app().listener = this;
    run();
  }

  @Override
  protected void onPause() {
    super.onPause();
    if (app().listener == this) app().listener = null;
  }
}
