package dev.dkm.testkit;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.StringKernel;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.core.probe.Workbench;
import dev.dkm.network.probe.Rig;
import dev.dkm.network.probe.RigModel;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The contract of a {@link StringKernel}. It is tried on short strings of several alphabets, DNA's
 * and atoms' among them, as far as its kind of column takes them.
 */
record StringKernelChecks(Workbench bench, Spec kernel, String kind) {
  Map<String, Check> all() {
    Map<String, Check> checks = new LinkedHashMap<>();
    checks.put(
        "a Gram matrix",
        () -> taken().stream().map(this::problem).flatMap(Optional::stream).findFirst());
    checks.put(
        "gradients",
        () -> {
          Rig rig = rig(taken().get(0), 0.1);
          rig.move(0.3);
          return rig.loss(2 * TrialData.ROWS, EnumSet.complementOf(EnumSet.of(RateGroup.INDUCING)))
              .gradientFault(10);
        });
    checks.put(
        "saving and loading",
        () ->
            Check.survivesSaving(
                bench,
                Options.target("y")
                    .with(Option.KERNEL, WrittenKernels.on("s", kernel))
                    .with(Option.STEPS, 5),
                TrialData.numbers().with(taken().get(0))));
    return checks;
  }

  /** The cross block has both orders of each pair, which the inducing one does not. */
  private Optional<String> problem(Column strings) {
    Rig rig = rig(strings, 0);
    return Definiteness.problem(
        rig.value(rig.inTraining().get(0).ti()), row -> "'" + strings.text(row) + "'");
  }

  private List<Column> taken() {
    List<Column> taken =
        Stream.of("ACGT", "ab", "ae t1\u00e9", "CNO")
            .map(TrialData::strings)
            .filter(strings -> fit(strings).isPresent())
            .toList();
    if (taken.isEmpty()) {
      throw new InputException(
          "The kind '" + kind + "' takes none of the strings that kernels are tried on.");
    }
    return taken;
  }

  private Optional<InputColumn> fit(Column strings) {
    try {
      return InputChecks.fit(
          bench.create(ColumnKind.class, Spec.of(kind)),
          new ColumnText(Table.of(strings), strings.name()));
    } catch (InputException refused) {
      return Optional.empty();
    }
  }

  private Rig rig(Column strings, double nugget) {
    ColumnText cells = new ColumnText(Table.of(strings), strings.name());
    InputColumn column = fit(strings).orElseThrow();
    Matrix x = InputChecks.encode(column, cells);
    Spec input = Rig.INPUT.with("kernel", WrittenKernels.expression(kernel, nugget));
    return new Rig(
        bench,
        RigModel.of(input, List.of(Rig.PROBE), "gaussian", Shape.row(x.columns()), 1)
            .on(List.of(column)),
        x,
        Rig.random(x.rows(), 1, 6),
        Map.of());
  }
}
