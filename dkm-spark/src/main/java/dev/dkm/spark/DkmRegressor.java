package dev.dkm.spark;

import dev.dkm.api.Task;
import java.io.Serial;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;

/** Trains a DKM to predict a number, with its standard deviation. */
public final class DkmRegressor extends DkmEstimator<DkmRegressor> {
  @Serial private static final long serialVersionUID = 1;

  /** With a new id. */
  public DkmRegressor() {
    this(Identifiable.randomUID("dkmRegressor"));
  }

  /** With this id. */
  public DkmRegressor(String uid) {
    super(uid, Task.REGRESSION);
  }

  /** The reader of saved regressors. */
  public static MLReader<DkmRegressor> read() {
    return new DefaultParamsReader<>();
  }
}
