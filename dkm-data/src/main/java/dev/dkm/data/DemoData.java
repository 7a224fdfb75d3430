package dev.dkm.data;

import dev.dkm.api.Listener;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Shape;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Two small public data sets that ship with the library; NOTICE credits them. */
public final class DemoData {
  private DemoData() {}

  /** 1,030 concrete mixes and their {@code strength} in MPa (Yeh 1998). */
  public static Table concrete() {
    return table("concrete.csv");
  }

  /** 1,797 handwritten digits of 8 by 8 pixels (Alpaydin and Kaynak 1998). */
  public static Images digits() {
    List<Column> columns = table("digits.csv.gz").columns();
    return new Images(
        Shape.image(8, 8, 1),
        IntStream.range(0, columns.get(0).size())
            .mapToObj(
                row -> {
                  byte[] pixels = new byte[64];
                  for (int i = 0; i < pixels.length; i++) {
                    pixels[i] = (byte) (Integer.parseInt(columns.get(i).text(row)) * 255 / 16);
                  }
                  return new Images.Image(Integer.toString(row), columns.get(64).text(row), pixels);
                })
            .toList());
  }

  private static Table table(String name) {
    try {
      return TableReader.read(
          new Source(name, () -> Objects.requireNonNull(DemoData.class.getResourceAsStream(name))),
          Options.DEFAULTS,
          Listener.SILENT);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
