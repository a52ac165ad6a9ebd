<?xml version="1.0" encoding="utf-8"?>
<FrameLayout xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Page">
  <LinearLayout style="@style/Column" android:layout_height="match_parent" android:padding="8dp">
    <TextView style="@style/Heading" android:text="@string/history" />
    <TextView android:id="@+id/status" style="@style/Status" />
    <TextView android:id="@+id/empty" style="@style/Text" android:text="@string/empty" />
    <ListView android:id="@+id/entries" style="@style/Column" android:layout_height="0dp"
        android:layout_weight="1" />
    <LinearLayout style="@style/Row">
      <Button android:id="@+id/share" style="@style/Main" android:text="@string/share" />
      <Button android:id="@+id/delete" style="@style/Half" android:text="@string/delete_all" />
    </LinearLayout>
  </LinearLayout>
</FrameLayout>
