<?xml version="1.0" encoding="utf-8"?>
<ScrollView xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Page">
  <LinearLayout style="@style/Column" android:padding="8dp">
    <TextView style="@style/Heading" android:text="@string/benchmark" />
    <TextView android:id="@+id/status" style="@style/Status" />
    <TextView android:id="@+id/times" style="@style/Text" android:accessibilityLiveRegion="polite" />
    <TextView android:id="@+id/machine" style="@style/Text" />
    <Button android:id="@+id/again" style="@style/Button" android:text="@string/again" />
  </LinearLayout>
</ScrollView>
