package dev.dkm.spark;

import dev.dkm.api.Task;
import java.io.Serial;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;

/** Trains a DKM to predict a class, with probabilities. Labels may be numbers or text. */
public final class DkmClassifier extends DkmEstimator<DkmClassifier> {
  @Serial private static final long serialVersionUID = 1;

  /** With a new id. */
  public DkmClassifier() {
    this(Identifiable.randomUID("dkmClassifier"));
  }

  /** With this id. */
  public DkmClassifier(String uid) {
    super(uid, Task.CLASSIFICATION);
  }

  /** The reader of saved classifiers. */
  public static MLReader<DkmClassifier> read() {
    return new DefaultParamsReader<>();
  }
}
