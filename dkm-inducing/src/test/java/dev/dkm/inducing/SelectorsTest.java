package dev.dkm.inducing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.InducingSelector;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.core.probe.Workbench;
import dev.dkm.network.probe.Rig;
import dev.dkm.samples.Samples;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorsTest {
  private static final Dkm DKM = Dkm.create();
  private static final Workbench BENCH = new Workbench();

  @ParameterizedTest
  @ValueSource(strings = {"random", "kmeans", "greedy-variance"})
  void selectorsGiveDistinctPoints(String id) {
    Matrix chosen =
        BENCH
            .create(InducingSelector.class, Spec.of(id))
            .select(Rig.random(21, 2, 1), 20, new Random(1));
    assertThat(IntStream.range(0, chosen.rows()).mapToObj(i -> Matrix.of(chosen.row(i))))
        .hasSize(20)
        .doesNotHaveDuplicates();
  }

  @Test
  void repeatedRowsCapTheInducingPoints() {
    double[][] distinct = Samples.inputs(8, 2, 1);
    Table data =
        Samples.table(
            IntStream.range(0, 200).mapToObj(i -> distinct[i % 8]).toArray(double[][]::new),
            x -> x[0] * x[1]);
    Samples.Notes notes = new Samples.Notes();
    Model model =
        DKM.fit(data, Samples.QUICK.with(Option.INDUCING, 50).with(Option.STEPS, 200), notes);
    assertThat(notes.text()).contains("8 inducing points instead of 50");
    assertThat(model.evaluate(data).get("rmse")).isLessThan(0.02);
  }
}
