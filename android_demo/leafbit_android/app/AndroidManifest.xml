<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android">
  <application
      android:name="org.leafbit.App"
      android:allowBackup="false"
      android:extractNativeLibs="false"
      android:icon="@drawable/icon"
      android:label="@string/app_name"
      android:supportsRtl="true"
      android:theme="@style/Field">
    <activity android:name="org.leafbit.MainActivity" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
    </activity>
    <activity android:name="org.leafbit.HistoryActivity" android:label="@string/history" />
    <activity android:name="org.leafbit.BenchmarkActivity" android:label="@string/benchmark" />
    <provider
        android:name="org.leafbit.Files"
        android:authorities="${applicationId}.files"
        android:exported="false"
        android:grantUriPermissions="true" />
  </application>
</manifest>
