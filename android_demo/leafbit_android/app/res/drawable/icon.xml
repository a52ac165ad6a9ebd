<?xml version="1.0" encoding="utf-8"?>
<vector xmlns:android="http://schemas.android.com/apk/res/android"
    android:width="48dp" android:height="48dp" android:viewportWidth="48" android:viewportHeight="48">
  <path android:fillColor="@color/green" android:pathData="M24,2a22,22 0 1,0 0.01,0z" />
  <path android:fillColor="#FFFFFF" android:pathData="M35,12C20,12 11,19 15,31L27,21L12,36L14,37L17,34C30,37 36,27 35,12z" />
</vector>
