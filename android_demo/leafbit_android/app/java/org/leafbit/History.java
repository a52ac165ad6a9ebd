package org.leafbit;

import android.content.ContentValues;
import android.content.Context;
import android.database.Cursor;
import android.database.sqlite.SQLiteDatabase;
import android.database.sqlite.SQLiteOpenHelper;
import java.text.SimpleDateFormat;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Locale;

/** A row for each plant that was looked at. It holds words, so it outlives any model. */
final class History extends SQLiteOpenHelper {
  private static final int FORMAT = 1;

  static final class Entry {
    long time;
    int photos;
    String crop, label, name, cause; // Either the cause is null, or the label and the name are.
    double confidence;
  }

  History(Context context) {
    super(context, "history.db", null, FORMAT);
  }

  @Override
  public void onCreate(SQLiteDatabase database) {
    database.execSQL(
        "CREATE TABLE plants (time INTEGER PRIMARY KEY, photos INTEGER, crop TEXT, label TEXT,"
            + " name TEXT, cause TEXT, confidence REAL)");
  }

  @Override
  public void onUpgrade(SQLiteDatabase database, int from, int to) {
    throw new IllegalStateException("No history has format " + from);
  }

  /** Replaces the row of the plant that was begun at `time`. */
  void put(long time, int photos, String crop, Diagnosis diagnosis, Card card) {
    ContentValues row = new ContentValues();
    row.put("time", time);
    row.put("photos", photos);
    row.put("crop", crop);
    row.put("confidence", diagnosis.confidence());
    if (diagnosis.cause == null) {
      row.put("label", card.labels.get(diagnosis.top.get(0)));
      row.put("name", card.names.get(diagnosis.top.get(0)));
    } else {
      row.put("cause", diagnosis.cause.name().toLowerCase(Locale.ROOT));
    }
    getWritableDatabase().replaceOrThrow("plants", null, row);
  }

  /** Newest first. */
  List<Entry> entries() {
    List<Entry> entries = new ArrayList<>();
    try (Cursor rows =
        getReadableDatabase().rawQuery("SELECT * FROM plants ORDER BY time DESC", null)) {
      while (rows.moveToNext()) {
        Entry entry = new Entry();
        entry.time = rows.getLong(0);
        entry.photos = rows.getInt(1);
        entry.crop = rows.getString(2);
        entry.label = rows.getString(3);
        entry.name = rows.getString(4);
        entry.cause = rows.getString(5);
        entry.confidence = rows.getDouble(6);
        entries.add(entry);
      }
    }
    return entries;
  }

  /** Deletes the plant that was begun at `time`, or with null all of them. */
  void delete(Long time) {
    getWritableDatabase().delete("plants", time == null ? null : "time = " + time, null);
  }

  String csv() {
    SimpleDateFormat clock = new SimpleDateFormat("yyyy-MM-dd HH:mm:ss", Locale.ROOT);
    // Without the mark, Excel misreads UTF-8.
    StringBuilder text =
        new StringBuilder("\uFEFFtime,photos,crop,label,name,declined,confidence\r\n");
    for (Entry entry : entries()) {
      text.append(clock.format(new Date(entry.time))).append(',').append(entry.photos);
      for (String cell : new String[] {entry.crop, entry.label, entry.name, entry.cause}) {
        // The apostrophe keeps a spreadsheet from running the text as a formula.
        String inert = cell == null ? "" : cell.replaceFirst("^(\\s*[-=+@])", "'$1");
        text.append(",\"").append(inert.replace("\"", "\"\"")).append('"');
      }
      text.append(String.format(Locale.ROOT, ",%.3f\r\n", entry.confidence));
    }
    return text.toString();
  }
}
