package dev.dkm.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.Explanation;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.spi.advice.Adviser;
import dev.dkm.api.spi.advice.OpenModel;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.RowsView;
import dev.dkm.api.spi.learner.Walk;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WalksTest {
  private static final int COLUMNS = 70;

  /** Compares the rows of a walk with the same rows as any others, as a plugin can. */
  private static final class Comparing implements Adviser {
    @Override
    public Optional<List<Explanation>> explain(OpenModel model, Dataset data) {
      Rows rows = model.encode(data);
      Walk walk =
          new Walk(
              rows.features().row(1),
              rows,
              0,
              IntStream.of(KeyedRandom.of(0, "order").permutation(COLUMNS)).boxed().toList());
      Predictions quick = model.predict(walk);
      Predictions plain = model.predict(new RowsView(walk));
      for (int row = 0; row < walk.size(); row++) {
        assertThat(quick.estimate(row).mean()).isCloseTo(plain.estimate(row).mean(), within(1e-9));
        assertThat(quick.estimate(row).sd()).isCloseTo(plain.estimate(row).sd(), within(1e-7));
      }
      return Optional.empty();
    }
  }

  @Test
  void aWalkPredictsAsItsRowsDoAndWideEffectsAddUp() {
    Table data = Samples.table(Samples.inputs(150, COLUMNS, 1), x -> 3 * x[5] + x[60]);
    Model model =
        Dkm.builder()
            .plugin(
                Samples.plugin(
                    extensions ->
                        extensions.add(
                            Adviser.class, "comparing", "", settings -> new Comparing())))
            .build()
            .fit(data, Options.DEFAULTS.with(Option.STEPS, 30));
    Explanation why = model.explain(data.select(0, 1)).get(0);
    double[] effects = why.effects().row(0);
    assertThat(why.baselines().get(0, 0) + Arrays.stream(effects).sum())
        .isCloseTo(why.predictions().get(0, 0), within(1e-12));
    assertThat(
            IntStream.range(0, COLUMNS)
                .boxed()
                .max(
                    Comparator.comparingDouble(
                        j -> Math.abs(effects[j]) + Math.abs(why.effects().get(1, j)))))
        .contains(5);
  }
}
