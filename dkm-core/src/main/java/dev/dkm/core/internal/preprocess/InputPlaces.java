package dev.dkm.core.internal.preprocess;

import java.util.List;

/**
 * Where a model's inputs lay among the columns that training was offered, so that a caller with no
 * names, such as a Spark vector, can be matched by position.
 *
 * @param count of those columns, the constant ones included; 0 if it is not known
 * @param vector whether they came as the entries of one vector
 */
public record InputPlaces(int count, List<Integer> places, boolean vector) {
  static final InputPlaces UNKNOWN = new InputPlaces(0, List.of(), false);
}
