package org.leafbit;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Times a model, for the benchmark screen and for the adb target of `leafbit eval`. */
public final class Benchmark {
  private static final double WARM_UP_SECONDS = 0.2;
  private static final int FEWEST_RUNS = 20;

  /** Arguments: the model, the inputs, bytes an input, the outputs, threads and seconds. */
  public static void main(String[] arguments) throws IOException {
    byte[] content;
    try (RandomAccessFile file = new RandomAccessFile(arguments[0], "r")) {
      file.readFully(content = new byte[(int) file.length()]);
    }
    long began = System.nanoTime();
    Interpreter interpreter = new Interpreter(content, Integer.parseInt(arguments[4]));
    System.out.println("load_ms " + (System.nanoTime() - began) / 1e6);

    byte[] pixels = new byte[Integer.parseInt(arguments[2])];
    try (RandomAccessFile inputs = new RandomAccessFile(arguments[1], "r");
        DataOutputStream outputs =
            new DataOutputStream(new BufferedOutputStream(new FileOutputStream(arguments[3])))) {
      while (inputs.getFilePointer() < inputs.length()) {
        inputs.readFully(pixels);
        for (float probability : interpreter.run(pixels)) {
          outputs.writeInt(Integer.reverseBytes(Float.floatToIntBits(probability)));
        }
      }
    }
    double[] times = time(interpreter, pixels, Double.parseDouble(arguments[5]));
    System.out.println("p50_ms " + times[0] + "\np95_ms " + times[1]);
    System.out.println("runtime " + Interpreter.version() + "\nkernel " + Interpreter.kernel());
    try (RandomAccessFile status = new RandomAccessFile("/proc/self/status", "r")) {
      for (String line; (line = status.readLine()) != null; ) {
        if (line.startsWith("VmHWM")) System.out.println("peak_kb " + line.replaceAll("\\D", ""));
      }
    }
  }

  /** The median and the 95th percentile in milliseconds, after a warm-up. */
  static double[] time(Interpreter interpreter, byte[] pixels, double seconds) throws IOException {
    List<Long> times = new ArrayList<>();
    for (double span : new double[] {WARM_UP_SECONDS, seconds}) {
      times.clear();
      long end = System.nanoTime() + (long) (span * 1e9);
      for (long began; (began = System.nanoTime()) < end || times.size() < FEWEST_RUNS; ) {
        interpreter.run(pixels);
        times.add(System.nanoTime() - began);
      }
    }
    Collections.sort(times);
    return new double[] {
      times.get(times.size() / 2) / 1e6, times.get(times.size() * 19 / 20) / 1e6
    };
  }
}
