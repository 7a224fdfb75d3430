package dev.dkm.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

class NdArraysTest {
  @Test
  void fitsAndPredictsFromArrays() {
    try (INDArray x = Nd4j.linspace(0, 3, 60, DataType.DOUBLE).reshape(60, 1);
        INDArray y = x.mul(x).reshape(60).castTo(DataType.FLOAT)) {
      Model model =
          Dkm.create()
              .fit(
                  NdArrays.table(x, y),
                  Options.DEFAULTS.with(Option.MODEL, "gp").with(Option.FOLDS, 1));
      try (INDArray estimates = NdArrays.estimates(model.predict(NdArrays.table(x)), 0)) {
        assertThat(estimates.shape()).containsExactly(60, 2);
        assertThat(estimates.getDouble(40, 0)).isCloseTo(y.getDouble(40), within(0.01));
      }
    }
  }
}
