package org.leafbit;

import android.content.ClipData;
import android.content.ContentProvider;
import android.content.ContentValues;
import android.content.Context;
import android.content.Intent;
import android.database.Cursor;
import android.database.MatrixCursor;
import android.net.Uri;
import android.os.ParcelFileDescriptor;
import android.provider.OpenableColumns;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** The two files that other apps are handed: one for the camera to fill, and the shared history. */
public final class Files extends ContentProvider {
  static final String CAPTURE = "capture.jpg", HISTORY = "leafbit-history.csv";

  static File file(Context context, String name) {
    return new File(context.getCacheDir(), name);
  }

  static Uri uri(Context context, String name) {
    return Uri.parse("content://" + context.getPackageName() + ".files/" + name);
  }

  /** Puts the file in `intent` under `extra`, with leave to read it, and to write the capture. */
  static Intent hand(Context context, Intent intent, String extra, String name) {
    intent.putExtra(extra, uri(context, name));
    intent.setClipData(ClipData.newRawUri(name, uri(context, name)));
    int write = name.equals(CAPTURE) ? Intent.FLAG_GRANT_WRITE_URI_PERMISSION : 0;
    return intent.addFlags(Intent.FLAG_GRANT_READ_URI_PERMISSION | write);
  }

  static void copy(InputStream from, OutputStream to) throws IOException {
    byte[] block = new byte[1 << 16];
    for (int count; (count = from.read(block)) > 0; ) to.write(block, 0, count);
  }

  private File file(Uri uri) {
    return file(getContext(), getType(uri).equals("text/csv") ? HISTORY : CAPTURE);
  }

  @Override
  public String getType(Uri uri) {
    return HISTORY.equals(uri.getLastPathSegment()) ? "text/csv" : "image/jpeg";
  }

  @Override
  public ParcelFileDescriptor openFile(Uri uri, String mode) throws FileNotFoundException {
    return ParcelFileDescriptor.open(file(uri), ParcelFileDescriptor.parseMode(mode));
  }

  @Override
  public Cursor query(Uri uri, String[] columns, String where, String[] values, String order) {
    String[] known = {OpenableColumns.DISPLAY_NAME, OpenableColumns.SIZE};
    MatrixCursor cursor = new MatrixCursor(columns == null ? known : columns);
    cursor.newRow().add(known[0], file(uri).getName()).add(known[1], file(uri).length());
    return cursor;
  }

  @Override
  public boolean onCreate() {
    return true;
  }

  @Override
  public Uri insert(Uri uri, ContentValues values) {
    return null;
  }

  @Override
  public int update(Uri uri, ContentValues row, String where, String[] values) {
    return 0;
  }

  @Override
  public int delete(Uri uri, String where, String[] values) {
    return 0;
  }
}
