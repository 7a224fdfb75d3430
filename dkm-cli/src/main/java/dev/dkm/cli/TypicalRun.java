package dev.dkm.cli;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.core.Dkm;
import dev.dkm.data.DemoData;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Loads the classes that the usual commands need, so that the launcher can list them for its class
 * archive.
 */
final class TypicalRun {

  /** Enough for every learner, and for float32. */
  private static final int ROWS = 1600;

  private TypicalRun() {}

  /** Works in the folder that it is given. */
  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[0]);
    String table = folder.resolve("table.csv").toString();
    String model = folder.resolve("model.dkm").toString();
    Files.write(
        Path.of(table),
        Stream.concat(
                Stream.of("x,kind,y,class"),
                IntStream.range(0, ROWS)
                    .mapToObj(
                        i ->
                            (i % 50 == 7 ? "" : i / 4.0)
                                + ",k"
                                + i % 3
                                + ","
                                + (Math.sin(i / 90.0) + i % 3 + i * 37 % 11 / 9.0)
                                + ",c"
                                + 3 * i / ROWS))
            .toList());
    for (String target : List.of("y", "class")) {
      run("train", table, "--target", target, "--steps", "10", "-o", model);
      run("predict", model, table);
      run("evaluate", model, table);
    }
    run("info", model);
    Dkm.create()
        .fit(DemoData.digits(), Options.DEFAULTS.with(Option.STEPS, 3))
        .save(Path.of(model));
  }

  private static void run(String... arguments) {
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    if (Main.run(nowhere, nowhere, arguments) != 0) {
      throw new IllegalStateException("dkm " + arguments[0] + " failed");
    }
  }
}
