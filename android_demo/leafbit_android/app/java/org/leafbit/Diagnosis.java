package org.leafbit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The rules of `diagnosis.py`, which gives the reasons for them. A test holds the two equal. */
final class Diagnosis {
  enum Cause {
    DARK,
    BLANK,
    BLURRED,
    NO_LEAF,
    OTHER_CROP,
    ONE_CLASS,
    MIXED,
    UNSURE
  }

  private static final int TOP = 3;

  final Cause cause; // null where there is an answer
  final List<Integer> top = new ArrayList<>();
  final double[] mean;
  final int used; // photos
  final boolean alone; // The best class is the only one of its crop.

  /** `crop` is as the card spells it, or null for any. */
  Diagnosis(List<Reading> readings, Card card, String crop) {
    List<Reading> usable = new ArrayList<>();
    for (Reading reading : readings) {
      if (reading.fault(card) == null) usable.add(reading);
    }
    used = usable.size();
    List<Reading> rows = usable.isEmpty() ? readings : usable;
    mean = new double[card.labels.size()];
    Set<Integer> sure = new HashSet<>();
    for (Reading row : rows) {
      for (int i = 0; i < mean.length; i++) mean[i] += row.probabilities[i];
      if (row.probabilities[row.best()] >= card.confidence) sure.add(row.best());
    }
    double ofCrop = 0;
    for (int i = 0; i < mean.length; i++) {
      mean[i] /= rows.size();
      if (!card.isClass(i) || crop != null && !crop.equals(card.crops.get(i))) continue;
      ofCrop += mean[i];
      int rank = top.size();
      while (rank > 0 && mean[i] > mean[top.get(rank - 1)]) rank--;
      top.add(rank, i);
      if (top.size() > TOP) top.remove(TOP);
    }
    String itsCrop = card.crops.get(top.get(0));
    alone = itsCrop != null && Collections.frequency(card.crops, itsCrop) == 1;

    if (usable.isEmpty()) cause = readings.get(0).fault(card);
    else if (crop != null && ofCrop < 0.5) cause = Cause.OTHER_CROP;
    else if (crop != null && alone) cause = Cause.ONE_CLASS;
    else if (sure.size() > 1) cause = Cause.MIXED;
    else cause = confidence() >= card.confidence ? null : Cause.UNSURE;
  }

  double confidence() {
    return mean[top.get(0)];
  }
}
