package org.leafbit;

import android.content.Context;
import java.text.NumberFormat;
import java.util.Locale;

/** What the app says of a label. One that it has no words for goes by the card's name. */
final class Words {
  private final Context context;

  Words(Context context) {
    this.context = context;
  }

  String crop(String crop) {
    int id = find("string", "crop_" + crop);
    return id == 0 ? crop : context.getString(id);
  }

  String name(String label, String nameOnCard) {
    String[] condition = condition(label);
    int crop = find("string", "crop_" + label.split("[_ ,(]", 2)[0]);
    if (condition == null || crop == 0) return nameOnCard;
    return context.getString(R.string.crop_and_condition, context.getString(crop), condition[0]);
  }

  String signs(String label) {
    return condition(label) == null ? null : condition(label)[1];
  }

  String advice(String label) {
    return condition(label) == null ? context.getString(R.string.do_other) : condition(label)[2];
  }

  String reason(String cause) {
    return context.getString(find("string", "why_" + cause));
  }

  /** Rounded down, and never 100%. */
  String percent(double share) {
    return NumberFormat.getPercentInstance().format(Math.min(99, Math.floor(100 * share)) / 100);
  }

  /** The name, the signs and the advice for a label of the form Crop___Condition, or null. */
  private String[] condition(String label) {
    String[] parts = label.split("___", 2);
    int id = parts.length < 2 ? 0 : find("array", "about_" + parts[1]);
    return id == 0 ? null : context.getResources().getStringArray(id);
  }

  private int find(String type, String name) {
    String key = name.toLowerCase(Locale.ROOT).replaceAll("[ ,()_-]+", "_").replaceAll("_$", "");
    return context.getResources().getIdentifier(key, type, context.getPackageName());
  }
}
