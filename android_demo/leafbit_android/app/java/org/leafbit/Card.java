package org.leafbit;

import java.util.ArrayList;
import java.util.List;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** The model card, which travels in the model's file. */
final class Card {
  static final String NOT_A_LEAF = "not_a_leaf";
  private static final int FORMAT = 1;

  final List<String> labels, names, crops;
  final int height, width;
  final double confidence, brightness, contrast, sharpness;

  Card(JSONObject card) throws JSONException {
    if (card.getInt("format") != FORMAT) throw new JSONException("The card needs a newer app");
    labels = strings(card.getJSONArray("labels"));
    names = strings(card.getJSONArray("names"));
    crops = strings(card.getJSONArray("crops"));
    height = card.getInt("height");
    width = card.getInt("width");
    JSONObject rule = card.getJSONObject("rule");
    confidence = rule.getDouble("confidence");
    brightness = rule.getDouble("brightness");
    contrast = rule.getDouble("contrast");
    sharpness = rule.getDouble("sharpness");
  }

  boolean isClass(int output) {
    return !labels.get(output).equals(NOT_A_LEAF);
  }

  private static List<String> strings(JSONArray array) throws JSONException {
    List<String> strings = new ArrayList<>();
    for (int i = 0; i < array.length(); i++)
      strings.add(array.isNull(i) ? null : array.getString(i));
    return strings;
  }
}
