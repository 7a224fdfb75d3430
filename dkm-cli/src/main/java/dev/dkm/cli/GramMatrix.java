package dev.dkm.cli;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.OptionTopic;
import dev.dkm.api.Options;
import dev.dkm.api.math.Matrix;
import dev.dkm.core.Dkm;
import dev.dkm.files.AtomicFile;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "gram",
    description = "Writes the top kernel, or a layer's Gram matrix, between some rows.")
final class GramMatrix extends ModelAction {
  @CommandLine.Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "A .csv or .npy file. Default: CSV on standard output.")
  @Nullable Path output;

  @Override
  List<OptionTopic> topics() {
    return List.of(OptionTopic.READING);
  }

  @Override
  List<Option<?>> own() {
    return List.of(Option.LAYER, Option.MEMBER);
  }

  @Override
  void run(Dkm dkm, Console console) throws IOException {
    if (output != null) {
      checkOutput(output, file, data);
    }
    Model model = dkm.load(file);
    Options options = optionsFor(model);
    Matrix gram = model.gram(dkm.read(data, options, console), options, console);
    if (output == null) {
      writeCsv(gram, out());
    } else if (output.toString().toLowerCase(Locale.ROOT).endsWith(".npy")) {
      AtomicFile.write(output, stream -> writeNpy(gram, stream));
    } else {
      AtomicFile.write(
          output, stream -> writeCsv(gram, new OutputStreamWriter(stream, StandardCharsets.UTF_8)));
    }
  }

  /** Numbers alone, with no header, as tools for matrices expect. */
  private static void writeCsv(Matrix gram, Writer writer) throws IOException {
    for (int row = 0; row < gram.rows(); row++) {
      writer.write(
          Arrays.stream(gram.row(row))
              .mapToObj(Double::toString)
              .collect(Collectors.joining(",", "", "\n")));
    }
    writer.flush();
  }

  /** Version 1 of NumPy's format, whose header is padded to a multiple of 64 bytes. */
  private static void writeNpy(Matrix gram, OutputStream stream) throws IOException {
    String header =
        String.format(
            Locale.ROOT,
            "%-117s\n",
            "{'descr': '<f8', 'fortran_order': False, 'shape': ("
                + gram.rows()
                + ", "
                + gram.columns()
                + "), }");
    stream.write(
        ("\u0093NUMPY\1\0" + (char) header.length() + "\0" + header)
            .getBytes(StandardCharsets.ISO_8859_1));
    ByteBuffer bytes =
        ByteBuffer.allocate(gram.columns() * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    for (int row = 0; row < gram.rows(); row++) {
      bytes.asDoubleBuffer().put(gram.row(row));
      stream.write(bytes.array());
    }
  }
}
