<?xml version="1.0" encoding="utf-8"?>
<resources>
  <!-- All text has a contrast of 7 to 1 or more, for use in sunlight. -->
  <color name="green">#14532D</color>
  <color name="answered">#DDEBFA</color>
  <color name="declined">#FFE9B3</color>

  <style name="Field" parent="android:Theme.Material.Light.NoActionBar">
    <item name="android:colorAccent">@color/green</item>
    <item name="android:statusBarColor">#FFFFFF</item>
    <item name="android:windowLightStatusBar">true</item>
    <item name="android:windowBackground">@android:color/white</item>
  </style>

  <style name="Column">
    <item name="android:layout_width">match_parent</item>
    <item name="android:layout_height">wrap_content</item>
    <item name="android:orientation">vertical</item>
  </style>

  <style name="Row" parent="Column">
    <item name="android:orientation">horizontal</item>
    <item name="android:baselineAligned">false</item>
  </style>

  <style name="Page" parent="Column">
    <item name="android:layout_height">match_parent</item>
    <item name="android:fitsSystemWindows">true</item>
  </style>

  <style name="Text" parent="Column">
    <item name="android:textColor">#000000</item>
    <item name="android:textSize">18sp</item>
    <item name="android:padding">6dp</item>
  </style>

  <style name="Heading" parent="Text">
    <item name="android:textSize">24sp</item>
    <item name="android:textStyle">bold</item>
  </style>

  <style name="Status" parent="Text">
    <item name="android:background">@color/declined</item>
    <item name="android:accessibilityLiveRegion">polite</item>
  </style>

  <style name="Button" parent="Column">
    <item name="android:minHeight">64dp</item>
    <item name="android:textSize">18sp</item>
    <item name="android:textAllCaps">false</item>
    <item name="android:textColor">#000000</item>
  </style>

  <style name="Half" parent="Button">
    <item name="android:layout_width">0dp</item>
    <item name="android:layout_height">match_parent</item>
    <item name="android:layout_weight">1</item>
  </style>

  <style name="Main" parent="Half">
    <item name="android:backgroundTint">@color/green</item>
    <item name="android:textColor">#FFFFFF</item>
  </style>
</resources>
