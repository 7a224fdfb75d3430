package dev.dkm.api.data;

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
}
