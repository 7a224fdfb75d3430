package dev.dkm.core.internal.preprocess;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.SideColumn;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The side columns that the library itself reads. A likelihood declares its own. */
public final class SideColumns {
  /** Adds to a conjugate likelihood's noise. */
  public static final SideColumn KNOWN_NOISE =
      new SideColumn(Option.NOISE_COLUMN, SideColumn.Kind.DEVIATION);

  private static final List<SideColumn> OWN = List.of(KNOWN_NOISE);

  private SideColumns() {}

  /** Those for which the options name a table's column. */
  public static List<SideColumn> named(Options options, @Nullable Likelihood likelihood) {
    return Stream.concat(
            OWN.stream(), likelihood == null ? Stream.of() : likelihood.sideColumns().stream())
        .distinct()
        .filter(side -> options.get(side.option()).isPresent())
        .toList();
  }
}
