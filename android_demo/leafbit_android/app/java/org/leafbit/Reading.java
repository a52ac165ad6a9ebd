package org.leafbit;

import java.io.Serializable;

/** What the model and the measures of `looks.py` make of one photo. */
final class Reading implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int STEP = 3;

  final float[] probabilities;
  final double[] looks; // brightness, contrast and sharpness

  Reading(float[] probabilities, double[] looks) {
    this.probabilities = probabilities;
    this.looks = looks;
  }

  static double[] looks(byte[] pixels, int width, int height) {
    double sum = 0, count = 0, detail = 0, distance = 0;
    int[] histogram = new int[256];
    for (int y = 1; y < height - 1; y += STEP) {
      for (int x = 1; x < width - 1; x += STEP) {
        int at = 3 * (y * width + x) + 1, green = pixels[at] & 255, laplacian = 4 * green;
        for (int offset : new int[] {-3, 3, -3 * width, 3 * width}) {
          laplacian -= pixels[at + offset] & 255;
        }
        histogram[green]++;
        count++;
        sum += green;
        detail += Math.abs(laplacian);
      }
    }
    for (int level = 0; level < 256; level++) {
      distance += histogram[level] * Math.abs(level - sum / count);
    }
    return new double[] {sum / count, distance / count, detail / Math.max(distance, count)};
  }

  int best() {
    int best = 0;
    for (int i = 1; i < probabilities.length; i++) {
      if (probabilities[i] > probabilities[best]) best = i;
    }
    return best;
  }

  /** Why the photo is of no use, or null. */
  Diagnosis.Cause fault(Card card) {
    if (looks[0] < card.brightness) return Diagnosis.Cause.DARK;
    if (looks[1] < card.contrast) return Diagnosis.Cause.BLANK;
    if (looks[2] < card.sharpness) return Diagnosis.Cause.BLURRED;
    return card.isClass(best()) ? null : Diagnosis.Cause.NO_LEAF;
  }
}
