package org.leafbit;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.robolectric.Shadows.shadowOf;

import android.app.Activity;
import android.app.AlertDialog;
import android.content.Intent;
import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.net.Uri;
import android.os.Looper;
import android.provider.MediaStore;
import android.view.View;
import android.widget.ListView;
import android.widget.TextView;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;
import org.junit.Before;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.robolectric.Robolectric;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.android.controller.ActivityController;
import org.robolectric.annotation.Config;
import org.robolectric.shadows.ShadowActivity.IntentForResult;
import org.robolectric.shadows.ShadowAlertDialog;

@RunWith(RobolectricTestRunner.class)
@Config(sdk = 35, qualifiers = "w360dp-h740dp-hdpi")
public class ScreensTest {
  private App app;
  private ActivityController<MainActivity> main;

  @Before
  public void launch() throws Exception {
    app = (App) RuntimeEnvironment.getApplication();
    main = Robolectric.buildActivity(MainActivity.class).setup();
    settle();
  }

  @Test
  public void aPickedPhotoIsDiagnosedAndSurvivesRotation() throws Exception {
    assertNull(text(main.get(), R.id.status));
    shoot(main.get(), "start");
    chooseCrop(2);
    pick(R.id.pick, "blight");
    assertEquals("Crop: Tomato", text(main.get(), R.id.crop));
    assertEquals("Tomato: late blight", text(main.get(), R.id.diagnosis));
    assertTrue(text(main.get(), R.id.advice).contains("Ask an adviser today"));
    assertTrue(text(main.get(), R.id.others).contains("Tomato: healthy"));
    shoot(main.get(), "result");

    Activity upright = main.get();
    RuntimeEnvironment.setQualifiers("+land");
    main.recreate();
    settle();
    assertTrue(upright != main.get());
    assertEquals("Tomato: late blight", text(main.get(), R.id.diagnosis));
    shoot(main.get(), "landscape");
  }

  @Test
  public void aDeclinedPhotoGetsAReasonAndNoDiagnosis() throws Exception {
    pick(R.id.pick, "dark");
    assertEquals("No answer", text(main.get(), R.id.diagnosis));
    assertTrue(text(main.get(), R.id.reason).contains("too dark"));
    assertNull(text(main.get(), R.id.advice));
    assertNull(text(main.get(), R.id.others));
    shoot(main.get(), "declined");
  }

  @Test
  public void anUnreadablePhotoDoesNotInheritTheLastDiagnosis() throws Exception {
    pick(R.id.pick, "blight");
    pick(R.id.pick, "text");
    assertTrue(text(main.get(), R.id.status).contains("could not be read"));
    assertNull(text(main.get(), R.id.diagnosis));
  }

  @Test
  public void leavesOfOnePlantCombine() throws Exception {
    pick(R.id.pick, "dark");
    pick(R.id.pick_more, "blight");
    assertEquals("Tomato: late blight", text(main.get(), R.id.diagnosis));
    assertTrue(text(main.get(), R.id.photos).endsWith("1 of 2"));
    pick(R.id.pick_more, "healthy");
    assertEquals("No answer", text(main.get(), R.id.diagnosis));
    assertEquals(1, app.history.entries().size());
  }

  @Test
  public void beingKilledWhileTheCameraIsOpenLosesNothing() throws Exception {
    chooseCrop(2);
    pick(R.id.pick, "blight");
    main.get().findViewById(R.id.take_more).performClick();
    IntentForResult asked = shadowOf(main.get()).getNextStartedActivityForResult();
    main.pause().stop().destroy();
    app.model = null;
    app.plant = null;

    Uri capture = asked.intent.getParcelableExtra(MediaStore.EXTRA_OUTPUT);
    try (OutputStream camera =
        app.getContentResolver().openAssetFileDescriptor(capture, "w").createOutputStream()) {
      Files.copy(new FileInputStream(photo("blight")), camera);
    }
    app.onCreate();
    main = Robolectric.buildActivity(MainActivity.class).create().start();
    main.get().onActivityResult(asked.requestCode, Activity.RESULT_OK, null);
    main.resume().visible();
    settle();
    assertEquals("Crop: Tomato", text(main.get(), R.id.crop));
    assertTrue(text(main.get(), R.id.photos).endsWith("2 of 2"));
    assertFalse(Files.file(app, Files.CAPTURE).exists());
  }

  @Test
  public void theHistoryLastsAndCanBeSharedAndDeleted() throws Exception {
    for (String name : new String[] {"healthy", "dark", "blight"}) pick(R.id.pick, name);
    app.onCreate();
    Activity history = Robolectric.buildActivity(HistoryActivity.class).setup().get();
    settle();
    ListView list = history.findViewById(R.id.entries);
    assertEquals(3, list.getCount());
    assertTrue(list.getItemAtPosition(0).toString().startsWith("Tomato: late blight"));
    shoot(history, "history");

    app.history
        .getWritableDatabase()
        .execSQL("UPDATE plants SET name = '=1+\"1\"' WHERE name LIKE '%healthy'");
    history.findViewById(R.id.share).performClick();
    settle();
    Intent send =
        shadowOf(history).getNextStartedActivity().getParcelableExtra(Intent.EXTRA_INTENT);
    Uri shared = send.getParcelableExtra(Intent.EXTRA_STREAM);
    byte[] csv = app.getContentResolver().openInputStream(shared).readAllBytes();
    String[] lines = new String(csv, StandardCharsets.UTF_8).split("\r\n");
    assertTrue(lines[2], lines[2].contains(",\"\",\"\",\"dark\","));
    assertTrue(lines[3], lines[3].contains(",\"'=1+\"\"1\"\"\","));

    shadowOf(list).performItemClick(1);
    confirm();
    assertEquals(2, list.getCount());
    history.findViewById(R.id.delete).performClick();
    confirm();
    assertEquals(0, app.history.entries().size());
    assertFalse(Files.file(app, Files.HISTORY).exists());
  }

  @Test
  public void theBenchmarkTimesTheModel() throws Exception {
    Activity benchmark = Robolectric.buildActivity(BenchmarkActivity.class).setup().get();
    settle();
    assertTrue(text(benchmark, R.id.times).startsWith("Median: "));
    assertTrue(text(benchmark, R.id.machine).contains("TFLite 2.16"));
  }

  @Test
  @Config(qualifiers = "+hi")
  public void itSpeaksHindi() throws Exception {
    pick(R.id.pick, "blight");
    assertEquals("टमाटर: पछेती झुलसा", text(main.get(), R.id.diagnosis));
    shoot(main.get(), "hindi");
  }

  @Test
  public void aModelThatIsAlteredOrMissesItsGoldenPairIsRefused() throws Exception {
    byte[] content = app.getAssets().open("model.tflite").readAllBytes();
    byte[] altered = content.clone();
    altered[5000] ^= 1;
    assertTrue(refusal(altered).contains("has changed"));

    // The golden answer's tolerance becomes negative, under a checksum that fits.
    String text = new String(content, StandardCharsets.ISO_8859_1);
    int start = text.indexOf("{\"probabilities"), end = text.indexOf('}', start) + 1;
    content[text.indexOf(" 0.05}", start)] = '-';
    CRC32 crc = new CRC32();
    crc.update(content, start, end - start);
    int place = start - "golden.json".length() - 16;
    ByteBuffer.wrap(content).order(ByteOrder.LITTLE_ENDIAN).putInt(place, (int) crc.getValue());
    assertTrue(refusal(content).contains("computes the model wrongly"));

    app.model = null;
    main.get().run();
    assertTrue(text(main.get(), R.id.status).contains("self-check"));
    assertNull(text(main.get(), R.id.take));
  }

  private static String refusal(byte[] content) {
    return assertThrows(IOException.class, () -> new Model(new ByteArrayInputStream(content)))
        .getMessage();
  }

  private static File photo(String name) {
    return new File(System.getProperty("folder"), name + ".png");
  }

  private void pick(int button, String name) throws Exception {
    main.get().findViewById(button).performClick();
    Intent asked = shadowOf(main.get()).getNextStartedActivity();
    assertEquals(Intent.ACTION_GET_CONTENT, asked.getAction());
    Intent picked = new Intent().setData(Uri.fromFile(photo(name)));
    shadowOf(main.get()).receiveResult(asked, Activity.RESULT_OK, picked);
    settle();
  }

  private void chooseCrop(int index) throws Exception {
    main.get().findViewById(R.id.crop).performClick();
    shadowOf(ShadowAlertDialog.getLatestAlertDialog()).clickOnItem(index);
    settle();
  }

  private void confirm() throws Exception {
    ShadowAlertDialog.getLatestAlertDialog().getButton(AlertDialog.BUTTON_POSITIVE).performClick();
    settle();
  }

  private void settle() throws Exception {
    shadowOf(Looper.getMainLooper()).idle();
    app.worker.submit(() -> {}).get();
    shadowOf(Looper.getMainLooper()).idle();
  }

  /** What the view says, or null if it is hidden. */
  private static String text(Activity activity, int id) {
    TextView view = activity.findViewById(id);
    return view.isShown() ? view.getText().toString() : null;
  }

  private static void shoot(Activity activity, String name) throws IOException {
    View screen = activity.getWindow().getDecorView();
    Bitmap picture =
        Bitmap.createBitmap(screen.getWidth(), screen.getHeight(), Bitmap.Config.ARGB_8888);
    screen.draw(new Canvas(picture));
    File path = new File(System.getProperty("screenshots"), name + ".png");
    try (OutputStream file = new FileOutputStream(path)) {
      picture.compress(Bitmap.CompressFormat.PNG, 100, file);
    }
  }
}
