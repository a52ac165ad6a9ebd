package org.leafbit;

import android.graphics.Bitmap;
import android.graphics.BitmapFactory;
import android.graphics.Color;
import android.media.ExifInterface;
import java.io.File;
import java.io.IOException;

/** The counterpart of leafbit's photo reader: upright, on white, and resized by its filter. */
final class Photos {
  private static final int MAX_DECODED_PIXELS = 4_200_000; // 17 MB

  /** The photo as RGB bytes at each of the sizes, which are pairs of width and height. */
  static byte[][] read(File photo, int[]... sizes) throws IOException {
    BitmapFactory.Options options = new BitmapFactory.Options();
    options.inJustDecodeBounds = true;
    BitmapFactory.decodeFile(photo.getPath(), options);
    // A JPEG decodes well down to an eighth. Any other shrinking skips pixels, so it is kept
    // for photos that would not fit in memory.
    boolean jpeg = "image/jpeg".equals(options.outMimeType);
    int wanted = 2 * Math.max(sizes[0][0], sizes[0][1]), step = 1;
    while (jpeg && step < 8 && Math.min(options.outWidth, options.outHeight) / (2 * step) >= wanted
        || (long) options.outWidth * options.outHeight / step / step > MAX_DECODED_PIXELS) {
      step *= 2;
    }
    options.inSampleSize = step;
    options.inJustDecodeBounds = false;
    Bitmap bitmap = BitmapFactory.decodeFile(photo.getPath(), options);
    if (bitmap == null) throw new IOException("This is not a photo");
    int orientation =
        new ExifInterface(photo.getPath()).getAttributeInt(ExifInterface.TAG_ORIENTATION, 1);
    byte[][] results = new byte[sizes.length][];
    for (int i = 0; i < sizes.length; i++) {
      results[i] = fit(bitmap, orientation, sizes[i][0], sizes[i][1]);
    }
    bitmap.recycle();
    return results;
  }

  static byte[] fit(Bitmap bitmap, int orientation, int width, int height) {
    // Turning comes last, on the few pixels that are left.
    boolean swap = orientation >= 5 && orientation <= 8;
    boolean mirrorX = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    boolean mirrorY = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    int across = swap ? height : width, down = swap ? width : height;

    int[] line = new int[bitmap.getWidth()];
    int[][] columns = new int[across][bitmap.getHeight()];
    Filter filter = new Filter(line.length, across);
    for (int y = 0; y < bitmap.getHeight(); y++) {
      bitmap.getPixels(line, 0, line.length, 0, y, line.length, 1);
      for (int x = 0; bitmap.hasAlpha() && x < line.length; x++) line[x] = onWhite(line[x]);
      for (int x = 0; x < across; x++) columns[x][y] = filter.apply(line, x);
    }
    byte[] pixels = new byte[3 * width * height];
    filter = new Filter(bitmap.getHeight(), down);
    for (int x = 0; x < across; x++) {
      for (int y = 0; y < down; y++) {
        int colour =
            filter.apply(columns[mirrorX ? across - 1 - x : x], mirrorY ? down - 1 - y : y);
        int place = 3 * (swap ? x * width + y : y * width + x);
        for (int c = 0; c < 3; c++) pixels[place + c] = (byte) (colour >> (16 - 8 * c));
      }
    }
    return pixels;
  }

  static Bitmap bitmap(byte[] pixels, int width) {
    int[] colours = new int[pixels.length / 3];
    for (int i = 0; i < colours.length; i++) {
      colours[i] = Color.rgb(pixels[3 * i] & 255, pixels[3 * i + 1] & 255, pixels[3 * i + 2] & 255);
    }
    return Bitmap.createBitmap(colours, width, colours.length / width, Bitmap.Config.ARGB_8888);
  }

  private static int onWhite(int colour) {
    int result = 0, alpha = colour >>> 24;
    for (int shift = 0; shift < 24; shift += 8) {
      result |= (255 - ((255 - (colour >> shift & 255)) * alpha + 127) / 255) << shift;
    }
    return result;
  }

  /**
   * A triangle that widens as the photo shrinks, so that every pixel counts. It rounds as Pillow
   * does, since one level in a few pixels can move a binary network's confidence by points.
   */
  private static final class Filter {
    private static final int BITS = 22;

    private final int[] first;
    private final int[][] weights;

    Filter(int from, int to) {
      first = new int[to];
      weights = new int[to][];
      double scale = (double) from / to, reach = Math.max(scale, 1);
      for (int i = 0; i < to; i++) {
        double centre = (i + 0.5) * scale, total = 0;
        first[i] = Math.max(0, (int) (centre - reach + 0.5));
        double[] row = new double[Math.min(from, (int) (centre + reach + 0.5)) - first[i]];
        for (int k = 0; k < row.length; k++) {
          total += row[k] = Math.max(0, 1 - Math.abs(first[i] + k + 0.5 - centre) / reach);
        }
        weights[i] = new int[row.length];
        for (int k = 0; k < row.length; k++) {
          weights[i][k] = (int) (0.5 + row[k] / total * (1 << BITS));
        }
      }
    }

    int apply(int[] colours, int i) {
      int red = 1 << (BITS - 1), green = red, blue = red, next = first[i];
      for (int weight : weights[i]) {
        int colour = colours[next++];
        red += weight * (colour >> 16 & 255);
        green += weight * (colour >> 8 & 255);
        blue += weight * (colour & 255);
      }
      return (red >> BITS) << 16 | (green >> BITS) << 8 | blue >> BITS;
    }
  }
}
