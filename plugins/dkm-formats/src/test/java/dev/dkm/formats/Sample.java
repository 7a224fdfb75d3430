package dev.dkm.formats;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** The files that write.py makes. */
public final class Sample {
  public static final Dkm DKM = Dkm.create();
  public static final Path FOLDER = Path.of("src/test/resources");
  public static final Options QUICK =
      Options.target("y").with(Option.MODEL, "gp").with(Option.FOLDS, 1).with(Option.STEPS, 5);

  private Sample() {}

  public static Table read(String name) {
    return DKM.read(FOLDER.resolve(name)).table();
  }

  public static List<String> cells(Table table, String name) {
    return IntStream.range(0, table.rows()).mapToObj(table.column(name)::text).toList();
  }
}
