package dev.dkm.files.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.math.Matrix;
import dev.dkm.core.Dkm;
import dev.dkm.core.internal.preprocess.Rules;
import dev.dkm.files.AtomicFile;
import dev.dkm.samples.Samples;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ContainerTest {
  private static final Dkm DKM = Dkm.create();
  @TempDir Path folder;

  @Test
  void eachKindOfBadFileHasItsOwnMessage() {
    byte[] good =
        Samples.bytes(DKM.fit(Samples.wave(30, 1), Samples.QUICK.with(Option.MODEL, "exact")));
    Function<byte[], Model> load =
        bytes -> {
          AtomicFile.write(folder.resolve("m"), out -> out.write(bytes));
          return DKM.load(folder.resolve("m"));
        };
    byte[] flipped = good.clone();
    flipped[good.length - 20] ^= 1;
    Samples.assertRefused(() -> load.apply(flipped), "is damaged", "checksum");
    Samples.assertRefused(() -> load.apply(Arrays.copyOf(good, good.length - 1)), "is cut short");
    Samples.assertRefused(
        () -> load.apply(ByteBuffer.wrap(good.clone()).putLong(12, 2_000_000_000).array()),
        "is cut short");
    Samples.assertRefused(
        () -> load.apply("a,b\n1,2\n".getBytes(StandardCharsets.UTF_8)), "is not a dkm model");
    Samples.assertRefused(
        () -> load.apply(ByteBuffer.wrap(good.clone()).putInt(8, Headers.VERSION + 1).array()),
        "format version " + (Headers.VERSION + 1),
        "upgrade");
  }

  @Test
  void everyLayoutKeepsEveryBit() throws IOException {
    Map<String, Matrix> matrices =
        Map.of(
            "full",
            Matrix.of(3, 4, (i, j) -> Math.sqrt(i + j)),
            "lower",
            Matrix.of(5, 5, (i, j) -> j > i ? 0 : 0.1 * i),
            "sparse",
            Matrix.of(41, 27, (i, j) -> (i + j) % 3 == 0 ? 0 : (i - 20) * -0.25));
    matrices.forEach(
        (name, matrix) -> assertThat(Layout.of(matrix).name()).isEqualToIgnoringCase(name));
    FileType<Before> type = new FileType<>("DKMMODEL", "model", Before.class);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new Container<>(new Before(1), matrices).write(out, type);
    assertThat(Container.read(new ByteArrayInputStream(out.toByteArray()), "It", type).matrices())
        .isEqualTo(matrices);
  }

  /** An entry before and after it gained optional fields. */
  record Before(int size) {}

  record After(
      int size,
      @MayBeAbsent List<String> names,
      @MayBeAbsent boolean on,
      @MayBeAbsent String text,
      @MayBeAbsent Map<String, Object> more) {}

  record Stricter(int size, int needed) {}

  @Test
  void anOptionalFieldNeedsNoUpgradeAndAnyOtherIsRequired() throws IOException {
    After empty = new After(3, List.of(), false, "", Map.of());
    assertThat(copy(new Before(3), After.class)).isEqualTo(empty);
    assertThat(copy(empty, Before.class)).isEqualTo(new Before(3));
    After full = new After(3, List.of("a"), true, "b", Map.of("c", 1));
    assertThat(copy(full, After.class)).isEqualTo(full);
    Samples.assertRefused(() -> copy(full, Before.class), "'names'", "upgrade dkm");
    Samples.assertRefused(() -> copy(new Before(3), Stricter.class), "is damaged");
  }

  @Test
  void rulesFromALaterReleaseAreRefused() {
    Samples.assertRefused(() -> new Rules(99, 1, List.of()), "upgrade dkm");
    Samples.assertRefused(() -> new Rules(1, 99, List.of()), "upgrade dkm");
  }

  private static <H> H copy(Object header, Class<H> as) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new Container<>(header, Map.of()).write(out, new FileType<>("DKMMODEL", "model", Object.class));
    return Container.read(
            new ByteArrayInputStream(out.toByteArray()),
            "It",
            new FileType<>("DKMMODEL", "model", as))
        .header();
  }
}
