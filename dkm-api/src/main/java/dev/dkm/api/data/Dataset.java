package dev.dkm.api.data;

/** Examples to train on or predict for. Immutable. */
public sealed interface Dataset permits Table, Images {
  /** The number of examples. */
  int rows();

  /** The examples at these indices, in this order. */
  Dataset select(int... rows);
}
