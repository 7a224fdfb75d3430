package dev.dkm.inducing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowWeightsTest {
  private static final Dkm DKM = Dkm.create();

  /** The exact posterior, the collapsed bound, and a likelihood by quadrature. */
  @ParameterizedTest
  @CsvSource({"exact-gp,gaussian", "sparse-gp,gaussian", "sparse-gp,student-t"})
  void aWeightOfTwoIsTwoCopies(String preset, String likelihood) {
    Table once = Samples.wave(12, 1);
    Options options =
        Options.target("y")
            .with(Option.PRESET, preset)
            .with(Option.LIKELIHOOD, Spec.of(likelihood))
            .with(Option.FOLDS, 1)
            .with(Option.STEPS, 1)
            .with(Option.OPTIMISER, Spec.of("adam"))
            .with(Option.RATE, 1e-12)
            .with(Option.STACK, Samples.specs("kernel(nugget=0)"));
    Model weighted =
        DKM.fit(
            once.with(Column.of("w", Matrix.filled(1, 12, 2).toArray())),
            options.with(Option.WEIGHT_COLUMN, "w"));
    Model copied = DKM.fit(once.select(IntStream.range(0, 24).map(i -> i % 12).toArray()), options);
    assertThat(12 * weighted.info().lossHistory(0).get(0))
        .isCloseTo(24 * copied.info().lossHistory(0).get(0), within(1e-8));
    assertThat(weighted.predict(new double[3]).estimate(0).sd())
        .isCloseTo(copied.predict(new double[3]).estimate(0).sd(), within(1e-8));
    assertThat(weighted.predict(new double[3]).estimate(0).mean())
        .isCloseTo(copied.predict(new double[3]).estimate(0).mean(), within(1e-8));
  }

  /** A tenth of the rows have the rare class, whatever the input. */
  @ParameterizedTest
  @CsvSource({"false,false,0.1", "true,false,0.25", "false,true,0.1", "true,true,0.25"})
  void weightsSetTheOddsAndBalanceLeavesThem(boolean weighted, boolean balanced, double share) {
    Table data =
        Table.of(
            Column.of("x", IntStream.range(0, 200).mapToDouble(i -> i / 10).toArray()),
            Column.of(
                "y",
                IntStream.range(0, 200)
                    .mapToObj(i -> i % 10 == 0 ? "rare" : "common")
                    .toArray(String[]::new)));
    Options options =
        Samples.QUICK
            .with(Option.TARGET, List.of("y"))
            .with(Option.STEPS, 200)
            .with(Option.LAYERS, 0)
            .with(Option.BALANCE, balanced);
    Model model =
        weighted
            ? DKM.fit(
                data.with(
                    Column.of(
                        "w",
                        IntStream.range(0, 200).mapToDouble(i -> i % 10 == 0 ? 3 : 1).toArray())),
                options.with(Option.WEIGHT_COLUMN, "w"))
            : DKM.fit(data, options);
    assertThat(model.predict(new double[] {10}).probabilities(0)[1]).isCloseTo(share, within(0.03));
  }

  @Test
  void aWeightOfZeroLeavesARowOutAndANegativeOneIsRefused() {
    Options options =
        Samples.QUICK.with(Option.TARGET, List.of("y")).with(Option.WEIGHT_COLUMN, "w");
    Samples.Notes notes = new Samples.Notes();
    Model model =
        DKM.fit(Samples.wave(4, 1).with(Column.of("w", 1, 0, 2, Double.NaN)), options, notes);
    assertThat(notes.text()).contains("Left out 1 row of weight 0");
    assertThat(model.predict(Samples.wave(1, 1).with(Column.of("w", "unread"))).estimate(0).mean())
        .isFinite();
    Samples.assertRefused(
        () -> DKM.fit(Samples.wave(3, 1).with(Column.of("w", 1, -1, 2)), options),
        "Row 2",
        "column 'w'",
        "a weight");
    Samples.assertRefused(
        () -> DKM.fit(Samples.wave(9, 1), Samples.QUICK.with(Option.BALANCE, true)),
        "--balance needs classes");
  }
}
