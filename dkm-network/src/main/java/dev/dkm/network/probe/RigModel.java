package dev.dkm.network.probe;

import dev.dkm.api.Task;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.learner.Schema;
import dev.dkm.engine.Precision;
import dev.dkm.network.trace.Architecture;
import dev.dkm.network.trace.Catalogue;
import java.util.List;
import java.util.Optional;

/**
 * The model in a {@link Rig}.
 *
 * @param sideColumns the names of those that the rows carry; each is 0 and 1 in turn
 * @param columns those that make up the features, where a kernel needs them
 */
public record RigModel(
    Spec input,
    List<Spec> layers,
    Spec likelihood,
    Shape features,
    int outputs,
    boolean exact,
    double outputPenalty,
    List<String> sideColumns,
    boolean float32,
    List<InputColumn> columns) {
  /** On features that come from no table. */
  public RigModel(
      Spec input,
      List<Spec> layers,
      Spec likelihood,
      Shape features,
      int outputs,
      boolean exact,
      double outputPenalty,
      List<String> sideColumns,
      boolean float32) {
    this(
        input,
        layers,
        likelihood,
        features,
        outputs,
        exact,
        outputPenalty,
        sideColumns,
        float32,
        List.of());
  }

  /** An inducing-point model in float64, without side columns. */
  public static RigModel of(
      Spec input, List<Spec> layers, String likelihood, Shape features, int outputs) {
    return new RigModel(
        input, layers, Spec.of(likelihood), features, outputs, false, 1, List.of(), false);
  }

  /** The same model on a table's columns. */
  public RigModel on(List<InputColumn> others) {
    return new RigModel(
        input,
        layers,
        likelihood,
        features,
        outputs,
        exact,
        outputPenalty,
        sideColumns,
        float32,
        others);
  }

  Architecture architecture(Catalogue catalogue) {
    boolean classes =
        !(catalogue.create(Likelihood.class, likelihood) instanceof ScalarLikelihood scalar)
            || scalar.support().isClass();
    return new Architecture(
        catalogue,
        new Schema(
            features,
            columns,
            features.size() > features.columns(),
            classes ? Task.CLASSIFICATION : Task.REGRESSION,
            outputs,
            List.of(),
            List.of(),
            sideColumns),
        new Plan(input, layers, exact, 0, outputPenalty, List.of(), List.of(), List.of()),
        likelihood,
        float32 ? Precision.FLOAT32 : Precision.FLOAT64,
        Optional.empty(),
        Optional.empty());
  }
}
