package dev.dkm.tests;

import dev.dkm.api.data.Dataset;
import dev.dkm.data.DemoData;
import java.util.stream.IntStream;

/** The bundled images. */
final class Digits {
  private Digits() {}

  static Dataset first(int rows) {
    return DemoData.digits().select(IntStream.range(0, rows).toArray());
  }
}
