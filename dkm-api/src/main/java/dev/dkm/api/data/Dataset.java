package dev.dkm.api.data;

import java.nio.file.Path;
import java.util.List;

/**
 * Examples to train on or predict for. Immutable. A plugin's reader may bring a class of its own,
 * with a {@link dev.dkm.api.spi.input.DataKind} that takes it.
 */
public interface Dataset {
  /** The number of examples. */
  int rows();

  /** The examples at these indices, in this order. */
  Dataset select(int... rows);

  /** A row for each example, with whatever can be its target, weight or group. */
  Table table();

  /** What messages call such data: {@code a table}, or {@code images}. */
  String noun();

  /**
   * The files that it was read from. Whatever keeps its rows is saved no more readable than they
   * are.
   */
  default List<Path> sources() {
    return List.of();
  }

  /**
   * This data, with a file as its source. A class of its own that does not keep it gives its models
   * no such protection.
   */
  default Dataset from(Path source) {
    return this;
  }
}
