package dev.dkm.core.internal.model;

import static dev.dkm.samples.Samples.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemberKernelsTest {
  private static final Dkm DKM = Dkm.create();
  private static final Table DATA = Samples.wave(60, 1);
  private static final Options QUICK =
      Options.target("y").with(Option.STEPS, 5).with(Option.FOLDS, 1);

  @ParameterizedTest
  @ValueSource(strings = {"gp", "full-rank"})
  void theTopKernelOfAGpIsItsFormulaOnNewRows(String kind) {
    Model model =
        DKM.fit(
            DATA,
            QUICK
                .with(Option.MODEL, kind)
                .with(Option.KERNEL, Spec.parse("rbf[x1](lengthScale=0.1!,variance=2!)")));
    Table rows = Table.of(new double[][] {{7, 0, 0}, {7.1, 1, 0}, {7.3, 0, 2}});
    double[] x = {7, 7.1, 7.3};
    double unit = Scaling.of(new ColumnText(DATA, "y").numbers()).sd();
    Samples.assertClose(
        model.gram(rows, Options.DEFAULTS, Listener.SILENT).toArray(),
        Matrix.of(3, 3, (i, j) -> 2 / unit / unit * Math.exp(-Math.pow((x[i] - x[j]) / 0.1, 2) / 2))
            .toArray(),
        2e-6,
        kind);
  }

  @Test
  void aLayerIsThatMembersGramMatrix() {
    Model model = DKM.fit(DATA, QUICK.with(Option.MODEL, "exact").with(Option.FOLDS, 2));
    Table rows = Samples.wave(5, 2);
    Samples.Notes notes = new Samples.Notes();
    assertThat(
            model.gram(rows, Options.DEFAULTS.with(Option.LAYER, 2).with(Option.MEMBER, 2), notes))
        .isEqualTo(model.grams(rows, 1).get(1));
    assertThat(notes.text()).contains("Gram layer 2 of member 2 of 2");
    assertRefused(
        () -> model.gram(rows, Options.DEFAULTS.with(Option.LAYER, 3), notes),
        "no layer 3",
        "1 to 2");
    assertRefused(
        () -> model.gram(rows, Options.DEFAULTS.with(Option.MEMBER, 3), notes),
        "no member 3",
        "1 to 2");
  }
}
