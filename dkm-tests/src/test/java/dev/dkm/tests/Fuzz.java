package dev.dkm.tests;

import dev.dkm.api.InputException;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.NumericalException;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import dev.dkm.core.probe.Workbench;
import dev.dkm.samples.NumPyFiles;
import dev.dkm.samples.Samples;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.zip.CRC32C;
import org.apache.commons.io.FileUtils;

/**
 * The fuzzers' entry point. The property {@code parser} picks one. Any outcome but success or a
 * clear refusal is a finding.
 */
public final class Fuzz {
  private static final Dkm DKM = Dkm.create();
  private static final Workbench BENCH = new Workbench();
  static final List<String> PARSERS =
      List.of("model", "checkpoint", "idx", "npy", "cifar", "config", "table", "arff", "libsvm");

  private Fuzz() {}

  public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
    parse(System.getProperty("parser"), bytes, Path.of(System.getProperty("scratch")));
  }

  static void parse(String parser, byte[] bytes, Path folder) throws IOException {
    try {
      switch (parser) {
        case "model" -> use(DKM.load(new ByteArrayInputStream(sealed(bytes))));
        case "checkpoint" -> checkpoint(sealed(bytes), folder);
        case "idx" -> inspect(Files.write(folder.resolve("train-images-idx3-ubyte"), bytes));
        case "npy" ->
            inspect(
                NumPyFiles.zip(
                    folder.resolve("a.npz"),
                    Map.of(
                        "x", bytes, "y", NumPyFiles.npy("|u1", false, "2,", new byte[] {0, 1}))));
        case "cifar" -> inspect(Files.write(folder.resolve("data_batch_1.bin"), bytes).getParent());
        case "config" ->
            BENCH.plan(
                Samples.wave(10, 1), DKM.readOptions(Files.write(folder.resolve("c.json"), bytes)));
        case "arff", "libsvm" -> inspect(Files.write(folder.resolve("t." + parser), bytes));
        default -> inspect(Files.write(folder.resolve("t.csv"), bytes));
      }
    } catch (InputException | NumericalException | CancellationException refusal) {
      Objects.requireNonNull(refusal.getMessage());
    }
  }

  private static void inspect(Path path) {
    Dataset data = DKM.read(path);
    DKM.inspect(data, Options.DEFAULTS);
    if (data instanceof Table table) {
      BENCH.plan(data, Options.target(table.columns().get(0).name()));
    }
  }

  private static void use(Model model) {
    ModelInfo info = model.info();
    Samples.answers(
        model,
        info.imageShape().isPresent()
            ? Digits.first(1)
            : Table.of(info.inputs().stream().map(name -> Column.of(name, "")).toList()));
  }

  /** Puts the bytes in place of one of a sound checkpoint's files, and takes a step from it. */
  private static void checkpoint(byte[] bytes, Path folder) throws IOException {
    FileUtils.copyDirectory(new File("src/test/resources/fixtures/v1/checkpoint"), folder.toFile());
    boolean run = new String(bytes, StandardCharsets.ISO_8859_1).contains("dataHash");
    Files.write(folder.resolve(run ? "run.ckpt" : "model-0-0.ckpt"), bytes);
    DKM.resume(folder, Path.of("src/test/resources/fixtures/table.csv"), Samples.stopAt(0));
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
