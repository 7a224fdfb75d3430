package dev.dkm.tables.trees;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ThresholdsTest {

  /** A bin has 16 of the rows, so its edges alone would miss by far more. */
  @Test
  void aSharpThresholdIsFoundBetweenTwoRows() {
    double[][] x =
        IntStream.range(0, 1000).mapToObj(i -> new double[] {i / 10.0}).toArray(double[][]::new);
    Model model =
        Dkm.create()
            .fit(
                Samples.table(x, row -> row[0] > 41.75 ? 1 : 0),
                Options.DEFAULTS
                    .with(Option.MODEL, "boosting")
                    .with(Option.FOLDS, 1)
                    .with(Option.STEPS, 30));
    Predictions predictions = model.predict(new double[] {41.6}, new double[] {41.9});
    assertThat(List.of(predictions.label(0), predictions.label(1))).containsExactly("0", "1");
  }
}
