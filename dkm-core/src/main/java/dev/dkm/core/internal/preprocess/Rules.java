package dev.dkm.core.internal.preprocess;

import dev.dkm.api.InputException;

/**
 * The editions of the rules that a run follows. A saved model keeps its encoding, and a checkpoint
 * both, so a change of either is a new edition beside the old ones.
 *
 * @param encoding how cells and pixels become features. Edition 1 cuts pixels to 8 bits, never
 *     rescales them, and takes an image's label such as NA for a gap; in tables it knows no wild
 *     values, keeps 64 categories, and drops a row that lacks any target
 * @param folds how rows are dealt into folds. Edition 1 knows no copies
 */
public record Rules(int encoding, int folds) {
  public static final Rules CURRENT = new Rules(2, 2);

  /** Refuses editions that a later release added. */
  public static Rules known(int encoding, int folds) {
    if (Math.min(encoding, folds) < 1 || encoding > CURRENT.encoding || folds > CURRENT.folds) {
      throw new InputException(
          "It follows edition %d of the encoding and %d of the folds, and this dkm knows up to %d"
              + " and %d; upgrade dkm.",
          encoding, folds, CURRENT.encoding, CURRENT.folds);
    }
    return new Rules(encoding, folds);
  }
}
