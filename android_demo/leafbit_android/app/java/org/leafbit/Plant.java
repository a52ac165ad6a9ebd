package org.leafbit;

import android.util.AtomicFile;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** The plant being looked at. It never changes, and is stored so that it survives the process. */
final class Plant implements Serializable {
  static final int PREVIEW = 256; // pixels a side
  private static final long serialVersionUID = 1;

  final String model, crop;
  final long begun;
  final List<Reading> readings;
  final byte[] preview; // of the last photo

  Plant(String model, String crop) {
    this(model, crop, 0, new ArrayList<Reading>(), null);
  }

  private Plant(String model, String crop, long begun, List<Reading> readings, byte[] preview) {
    this.model = model;
    this.crop = crop;
    this.begun = begun;
    this.readings = readings;
    this.preview = preview;
  }

  Plant withCrop(String chosen) {
    return new Plant(model, chosen, begun, readings, preview);
  }

  Plant withLeaf(Reading reading, byte[] picture) {
    List<Reading> more = new ArrayList<>(readings);
    more.add(0, reading); // Where all are unfit, the reason given is then that of the newest.
    return new Plant(
        model, crop, readings.isEmpty() ? System.currentTimeMillis() : begun, more, picture);
  }

  /** The stored plant, or a new one if there is none that this model has read. */
  static Plant load(AtomicFile file, String model) {
    try (ObjectInputStream stored = new ObjectInputStream(file.openRead())) {
      Plant plant = (Plant) stored.readObject();
      return plant.model.equals(model) ? plant : new Plant(model, null);
    } catch (IOException | ClassNotFoundException none) {
      return new Plant(model, null);
    }
  }

  void save(AtomicFile file) throws IOException {
    FileOutputStream draft = file.startWrite();
    try {
      ObjectOutputStream stored = new ObjectOutputStream(draft);
      stored.writeObject(this);
      stored.flush();
    } catch (IOException error) {
      file.failWrite(draft);
      throw error;
    }
    file.finishWrite(draft);
  }
}
