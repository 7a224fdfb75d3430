package dev.dkm.api.spi.learner;

import dev.dkm.api.Options;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Factories;
import dev.dkm.api.spi.Spec;

/** What there is to learn. Only the library implements it. */
public interface Problem extends Factories {
  /** What a model is wanted for. */
  enum Purpose {
    /** To be the only one: the user has chosen it, or no rows are held out to weigh a blend by. */
    ALONE,
    /** To compete for a share of a blend. */
    BLEND,
    /** To say how a blend's noise varies. Its targets are few, and smooth in the inputs. */
    NOISE,
    /** To train on a cluster, which takes a {@link NetworkLearner}. */
    STREAM
  }

  /** What a model is wanted for. */
  Purpose purpose();

  /**
   * The user's. A kernel that takes only columns, or that came with the data, is written on them.
   */
  Options options();

  /** Whether the user has left the model open: no option names one, or shapes its layers. */
  boolean isOpen();

  /** What the rows consist of. */
  Schema schema();

  /** The same in short, with the number of rows that one member trains on. */
  DataSummary summary();

  /** The likelihood that the user chose, or else the task's usual one. */
  Spec likelihood();

  /**
   * All rows, or on a cluster a sample. Held-out rows are among them, so choose little by their
   * targets.
   */
  Rows rows();

  /** This problem under other options. */
  Problem with(Options options);
}
