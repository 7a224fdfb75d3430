package dev.dkm.api.spi.input;

import dev.dkm.api.Options;
import dev.dkm.api.spi.learner.Rows;

/**
 * Deals rows into folds that have an order, as a time series needs: a member trains only on the
 * folds after its own. The model then ends as a blend does, by training afresh on all rows.
 */
public interface Splitter {

  /** Whether these options ask for it. */
  boolean takes(Options options);

  /**
   * Each row's fold, from 0. One of {@code count} is never held out, and -1 is set aside.
   *
   * @param aside the share that is to be set aside
   */
  int[] deal(Rows rows, Options options, int count, double aside);
}
