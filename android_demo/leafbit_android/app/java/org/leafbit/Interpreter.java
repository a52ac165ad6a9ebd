package org.leafbit;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A model in the TFLite runtime. leafbit's delegate takes its binary layers, if it has any. */
final class Interpreter implements Closeable {
  static {
    System.loadLibrary("leafbit");
  }

  private final ByteBuffer model; // The runtime reads it for as long as it lives.
  private long handle;

  Interpreter(byte[] content, int threads) throws IOException {
    model = ByteBuffer.allocateDirect(content.length).put(content);
    handle = create(model, threads);
    if (handle == 0) throw new IOException("TFLite " + version() + " cannot load the model");
  }

  /** The probabilities for RGB pixels of the model's size. */
  synchronized float[] run(byte[] pixels) throws IOException {
    float[] probabilities = handle == 0 ? null : invoke(handle, pixels);
    if (probabilities == null) throw new IOException("TFLite cannot run the model");
    return probabilities;
  }

  @Override
  public synchronized void close() {
    if (handle != 0) destroy(handle);
    handle = 0;
  }

  static native String version();

  /** The fastest XNOR kernel that this CPU can run. */
  static native String kernel();

  private static native long create(ByteBuffer model, int threads);

  private static native float[] invoke(long handle, byte[] pixels);

  private static native void destroy(long handle);
}
