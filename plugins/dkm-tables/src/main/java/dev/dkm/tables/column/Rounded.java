package dev.dkm.tables.column;

import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.RowsView;

/**
 * Features in float32, which halves a model's file. Training must see the very values that are
 * kept.
 */
public final class Rounded extends RowsView {
  public Rounded(Rows rows) {
    super(rows);
  }

  @Override
  public void features(int row, double[] into) {
    super.features(row, into);
    for (int j = width() - 1; j >= 0; j--) {
      into[j] = (float) into[j];
    }
  }
}
