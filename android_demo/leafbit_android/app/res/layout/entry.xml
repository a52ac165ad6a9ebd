<?xml version="1.0" encoding="utf-8"?>
<TextView xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Text"
    android:gravity="center_vertical" android:minHeight="72dp" />
