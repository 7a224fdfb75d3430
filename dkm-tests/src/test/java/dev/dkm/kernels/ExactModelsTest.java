package dev.dkm.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.Estimate;
import dev.dkm.api.JointPrediction;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Optimiser;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.core.probe.Workbench;
import dev.dkm.network.probe.Rig;
import dev.dkm.network.probe.RigLoss;
import dev.dkm.network.probe.RigModel;
import dev.dkm.samples.Samples;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExactModelsTest {
  private static final Dkm DKM = Dkm.create();
  private static final Workbench BENCH = new Workbench();

  /** With linear kernels the optimum is {@code G0 (inverse(G0) G3)^(l/3)}. */
  @Test
  void theOptimiserReachesTheClosedFormForLinearKernels() {
    int n = 4;
    int outputs = 9;
    Matrix x = Rig.random(n, 6, 1);
    Matrix y = Rig.random(n, outputs, 2);
    Spec gram = Spec.of("exact-gram").with("nu", outputs);
    Map<String, Matrix> noiseless =
        IntStream.range(0, outputs)
            .boxed()
            .collect(
                Collectors.toMap(c -> "likelihood" + c + "/noise", c -> Matrix.filled(1, 1, -100)));
    RigModel architecture =
        new RigModel(
            Spec.of("exact-input"),
            List.of(gram, gram),
            Spec.of("gaussian"),
            Shape.row(6),
            outputs,
            true,
            1,
            List.of(),
            false);
    Rig rig = new Rig(BENCH, architecture, x, y, noiseless);
    RigLoss loss = rig.loss(n, Set.of(RateGroup.GRAM));
    Optimiser lbfgs = BENCH.create(Optimiser.class, Spec.of("lbfgs"));
    double[] point = loss.point();
    double[] state = new double[lbfgs.stateSize(point.length)];
    for (int step = 0; step < 300; step++) {
      lbfgs.step(loss, point, state, new double[point.length]);
    }
    loss.store(point);

    Expr chol = Matrices.cholesky(Matrices.outer(Expr.of(x)).div(6));
    Expr ratio =
        Matrices.outer(Matrices.product(Matrices.invertLower(chol), Expr.of(y))).div(outputs);
    for (int l = 1; l <= 2; l++) {
      Expr power = Expr.of(l / 3.0);
      Expr expected =
          Matrices.product(
              Matrices.product(chol, Matrices.mapEigenvalues(ratio, values -> values.pow(power))),
              Matrices.transpose(chol));
      Samples.assertClose(
          rig.probes().get(l - 1).ii().toArray(), Rig.constant(expected).toArray(), 1e-6, "G" + l);
    }
  }

  @Test
  void theExactDkmBeatsTheGpAtAJump() {
    Random noise = new Random(3);
    ToDoubleFunction<double[]> jump = x -> (x[0] + x[1] > 0 ? 1 : -1) + 0.05 * noise.nextGaussian();
    Table train = Samples.table(Samples.inputs(120, 2, 1), jump);
    Table test = Samples.table(Samples.inputs(1000, 2, 2), jump);
    ToDoubleFunction<String> error =
        model ->
            DKM.fit(train, Options.DEFAULTS.with(Option.MODEL, model)).evaluate(test).get("rmse");
    assertThat(error.applyAsDouble("exact")).isLessThan(error.applyAsDouble("gp"));
  }

  @Test
  void jointPredictionsAgreeWithMarginalOnes() {
    Model model = DKM.fit(Samples.wave(30, 1), Samples.QUICK.with(Option.MODEL, "exact"));
    Table rows = Samples.wave(4, 2);
    JointPrediction joint = model.predictJoint(rows);
    for (int row = 0; row < 4; row++) {
      Estimate estimate = model.predict(rows).estimate(row);
      assertThat(joint.mean().get(row, 0)).isCloseTo(estimate.mean(), within(1e-6));
      assertThat(Math.sqrt(joint.covariances().get(0).get(row, row)))
          .isCloseTo(estimate.modelSd(), within(1e-6));
    }
  }
}
