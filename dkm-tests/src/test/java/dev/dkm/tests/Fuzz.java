package dev.dkm.tests;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.NumericalException;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import dev.dkm.core.internal.data.Survey;
import dev.dkm.core.internal.io.Container;
import dev.dkm.core.internal.train.Blueprint;
import dev.dkm.core.internal.train.Checkpoints;
import dev.dkm.core.internal.train.Snapshot;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32C;

/**
 * The fuzzers' entry point. The property {@code parser} picks one. Any outcome but success or a
 * clear refusal is a finding.
 */
public final class Fuzz {
  static final List<String> PARSERS =
      List.of("model", "checkpoint", "idx", "npy", "cifar", "config", "table");

  private Fuzz() {}

  public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
    parse(System.getProperty("parser"), bytes, Path.of(System.getProperty("scratch")));
  }

  static void parse(String parser, byte[] bytes, Path folder) throws IOException {
    try {
      switch (parser) {
        case "model" -> use(Samples.DKM.load(new ByteArrayInputStream(sealed(bytes))));
        case "checkpoint" -> checkpoint(sealed(bytes));
        case "idx" -> inspect(Files.write(folder.resolve("train-images-idx3-ubyte"), bytes));
        case "npy" ->
            inspect(
                ImagesTest.zip(
                    folder.resolve("a.npz"),
                    Map.of(
                        "x", bytes, "y", ImagesTest.npy("|u1", false, "2,", new byte[] {0, 1}))));
        case "cifar" -> inspect(Files.write(folder.resolve("data_batch_1.bin"), bytes).getParent());
        case "config" -> plan(Dkm.readConfig(Files.write(folder.resolve("c.json"), bytes)));
        default -> inspect(Files.write(folder.resolve("t.csv"), bytes));
      }
    } catch (InputException | NumericalException refusal) {
      Objects.requireNonNull(refusal.getMessage());
    }
  }

  private static void inspect(Path path) {
    Dataset data = Samples.DKM.read(path);
    Samples.DKM.inspect(data, Options.DEFAULTS);
    if (data instanceof Table table) {
      Survey.of(data, Options.target(table.columns().get(0).name()), null, Listener.SILENT)
          .encoder()
          .encode(data, Listener.SILENT)
          .target(0, 0);
    }
  }

  private static void use(Model model) {
    ModelInfo info = model.info();
    Samples.answers(
        model,
        info.imageShape().isPresent()
            ? Samples.digits(1)
            : Table.of(info.inputs().stream().map(name -> Column.of(name, "")).toList()));
  }

  private static void checkpoint(byte[] bytes) throws IOException {
    boolean run = new String(bytes, StandardCharsets.ISO_8859_1).contains("dataHash");
    Class<?> type = run ? Checkpoints.Run.class : Snapshot.class;
    Object header =
        Container.read(new ByteArrayInputStream(bytes), "It", Container.Kind.CHECKPOINT, type)
            .header();
    if (header instanceof Checkpoints.Run read) {
      Options.of(read.options());
    }
  }

  private static void plan(Options options) {
    Blueprint.of(
        Samples.REGISTRY,
        Survey.of(Samples.wave(10, 1), Options.DEFAULTS, null, Listener.SILENT).encoder(),
        10,
        options);
  }

  /** Mends the lengths and the checksum, which would otherwise turn away nearly every mutation. */
  private static byte[] sealed(byte[] bytes) {
    if (bytes.length < 32) {
      return bytes;
    }
    ByteBuffer buffer = ByteBuffer.wrap(bytes.clone()).putLong(12, bytes.length);
    int end = new String(bytes, StandardCharsets.ISO_8859_1).indexOf("}\0\0", 24);
    if (end > 0) {
      buffer.putInt(20, end + 1 - 24);
    }
    CRC32C checksum = new CRC32C();
    checksum.update(buffer.array(), 0, bytes.length - 4);
    return buffer.putInt(bytes.length - 4, (int) checksum.getValue()).array();
  }
}
