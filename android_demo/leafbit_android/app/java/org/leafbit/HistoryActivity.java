package org.leafbit;

import android.app.AlertDialog;
import android.content.DialogInterface;
import android.content.Intent;
import android.os.Bundle;
import android.view.View;
import android.widget.AdapterView;
import android.widget.ArrayAdapter;
import android.widget.ListView;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.text.DateFormat;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;

/** The plants that were looked at, to share or to delete. */
public final class HistoryActivity extends Screen implements AdapterView.OnItemClickListener {
  private volatile List<History.Entry> entries = new ArrayList<>();
  private volatile boolean csvIsReady;

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    open(R.layout.history, R.id.share, R.id.delete);
    ((ListView) findViewById(R.id.entries)).setOnItemClickListener(this);
    app()
        .start(
            new App.Work(R.string.problem_storage) {
              @Override
              void run() {
                entries = app().history.entries();
              }
            });
  }

  @Override
  public void onItemClick(AdapterView<?> list, View row, int position, long id) {
    confirmDelete(R.string.delete_one, entries.get(position).time);
  }

  @Override
  public void onClick(View button) {
    if (button.getId() == R.id.delete) {
      confirmDelete(R.string.delete_every, null);
      return;
    }
    app()
        .start(
            new App.Work(R.string.problem_storage) {
              @Override
              void run() throws IOException {
                try (OutputStream file = new FileOutputStream(Files.file(app(), Files.HISTORY))) {
                  file.write(app().history.csv().getBytes("UTF-8"));
                }
                csvIsReady = true;
              }
            });
  }

  private void confirmDelete(int question, final Long time) {
    final App.Work delete =
        new App.Work(R.string.problem_storage) {
          @Override
          void run() throws IOException {
            app().forget(time);
            entries = app().history.entries();
          }
        };
    DialogInterface.OnClickListener confirmed =
        new DialogInterface.OnClickListener() {
          @Override
          public void onClick(DialogInterface dialog, int button) {
            app().start(delete);
          }
        };
    new AlertDialog.Builder(this)
        .setMessage(question)
        .setPositiveButton(R.string.delete, confirmed)
        .setNegativeButton(android.R.string.cancel, null)
        .show();
  }

  @Override
  void draw() {
    Words words = new Words(this);
    DateFormat clock = DateFormat.getDateTimeInstance(DateFormat.MEDIUM, DateFormat.SHORT);
    List<String> lines = new ArrayList<>();
    for (History.Entry entry : entries) {
      String outcome =
          entry.label == null
              ? getString(R.string.no_answer)
              : words.name(entry.label, entry.name) + ", " + words.percent(entry.confidence);
      lines.add(outcome + "\n" + clock.format(new Date(entry.time)));
    }
    ((ListView) findViewById(R.id.entries))
        .setAdapter(new ArrayAdapter<>(this, R.layout.entry, lines));
    show(R.id.empty, lines.isEmpty() && app().pending == 0);
    show(R.id.share, !lines.isEmpty());
    show(R.id.delete, !lines.isEmpty());
    if (csvIsReady) {
      csvIsReady = false;
      Intent send = new Intent(Intent.ACTION_SEND).setType("text/csv");
      startActivity(
          Intent.createChooser(Files.hand(this, send, Intent.EXTRA_STREAM, Files.HISTORY), null));
    }
  }
}
