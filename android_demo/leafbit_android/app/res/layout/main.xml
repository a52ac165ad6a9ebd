<?xml version="1.0" encoding="utf-8"?>
<ScrollView xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Page">
  <LinearLayout style="@style/Column" android:padding="8dp">
    <Button android:id="@+id/crop" style="@style/Button" />
    <LinearLayout style="@style/Row">
      <Button android:id="@+id/take" style="@style/Main" android:text="@string/take" />
      <Button android:id="@+id/pick" style="@style/Main" android:text="@string/pick" />
    </LinearLayout>
    <TextView android:id="@+id/status" style="@style/Status" />
    <TextView android:id="@+id/hint" style="@style/Text" android:text="@string/hint" />

    <LinearLayout android:id="@+id/result" style="@style/Column">
      <LinearLayout android:id="@+id/verdict" style="@style/Row" android:layout_margin="4dp"
          android:accessibilityLiveRegion="polite" android:gravity="center_vertical">
        <ImageView android:id="@+id/photo" android:layout_width="112dp" android:layout_height="112dp"
            android:layout_margin="6dp" android:contentDescription="@string/photo" />
        <LinearLayout style="@style/Column">
          <TextView android:id="@+id/diagnosis" style="@style/Heading" />
          <TextView android:id="@+id/sureness" style="@style/Text" />
        </LinearLayout>
      </LinearLayout>
      <TextView android:id="@+id/reason" style="@style/Text" android:textStyle="bold" />
      <TextView android:id="@+id/photos" style="@style/Text" />
      <TextView android:id="@+id/signs" style="@style/Text" />
      <TextView android:id="@+id/advice" style="@style/Text" android:textStyle="bold" />
      <TextView android:id="@+id/others" style="@style/Text" />
      <TextView android:id="@+id/unreviewed" style="@style/Text" android:text="@string/unreviewed"
          android:textSize="16sp" android:textStyle="italic" />
      <TextView style="@style/Text" android:text="@string/more" />
      <LinearLayout style="@style/Row">
        <Button android:id="@+id/take_more" style="@style/Half" android:text="@string/take_more" />
        <Button android:id="@+id/pick_more" style="@style/Half" android:text="@string/pick_more" />
      </LinearLayout>
    </LinearLayout>

    <LinearLayout style="@style/Row" android:layout_marginTop="16dp">
      <Button android:id="@+id/history" style="@style/Half" android:text="@string/history" />
      <Button android:id="@+id/benchmark" style="@style/Half" android:text="@string/benchmark" />
    </LinearLayout>
    <TextView style="@style/Text" android:text="@string/footer" android:textSize="16sp" />
  </LinearLayout>
</ScrollView>
