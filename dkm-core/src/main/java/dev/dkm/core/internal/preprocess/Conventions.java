package dev.dkm.core.internal.preprocess;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import java.util.List;
import java.util.stream.Stream;

/** What training settled about how its table is spelled. */
public record Conventions(List<String> missing, List<String> notMissing, boolean decimalComma) {
  static Conventions of(Options options) {
    return new Conventions(
        options.get(Option.MISSING).orElse(List.of()),
        options.get(Option.NOT_MISSING).orElse(List.of()),
        options.get(Option.DECIMAL).filter("comma"::equals).isPresent());
  }

  /** For reading another file. */
  public Options options() {
    return decimalComma ? gaps().with(Option.DECIMAL, "comma-if-unclear") : gaps();
  }

  /** The data with these spellings of gaps beside its own. */
  Dataset applied(Dataset data) {
    if (!(data instanceof Table table) || (missing.isEmpty() && notMissing.isEmpty())) {
      return data;
    }
    Conventions own = of(table.spelling());
    return new Table(
        table.columns(),
        table::place,
        table
            .spelling()
            .with(
                new Conventions(
                        union(missing, own.missing), union(notMissing, own.notMissing), false)
                    .gaps()));
  }

  private Options gaps() {
    Options options =
        missing.isEmpty() ? Options.DEFAULTS : Options.DEFAULTS.with(Option.MISSING, missing);
    return notMissing.isEmpty() ? options : options.with(Option.NOT_MISSING, notMissing);
  }

  private static List<String> union(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }
}
