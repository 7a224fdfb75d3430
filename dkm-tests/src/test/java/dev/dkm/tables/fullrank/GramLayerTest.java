package dev.dkm.tables.fullrank;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;

class GramLayerTest {
  @Test
  void itLearnsADirectionThatNoColumnHas() {
    ToDoubleFunction<double[]> ridge = x -> Math.sin(1.5 * (x[0] + x[1] - x[2] + x[3]));
    Table test = Samples.table(Samples.inputs(200, 4, 2), ridge);
    Options options = Options.DEFAULTS.with(Option.LEARNERS, List.of("full-rank"));
    Model learned = Dkm.create().fit(Samples.table(Samples.inputs(250, 4, 1), ridge), options);
    Model fixed =
        Dkm.create()
            .fit(
                Samples.table(Samples.inputs(250, 4, 1), ridge),
                options.with(Option.NU, List.of(Double.POSITIVE_INFINITY)));
    assertThat(learned.evaluate(test).get("rmse"))
        .isLessThan(0.6 * fixed.evaluate(test).get("rmse"));
    assertThat(learned.grams(test.select(0, 1), 0))
        .hasSize(1)
        .isNotEqualTo(learned.deepKernelGrams(test.select(0, 1), 0));
    assertThat(fixed.grams(test.select(0, 1), 0)).isEmpty();
  }
}
