package dev.dkm.network;

import dev.dkm.api.InputException;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.learner.Job;
import dev.dkm.api.spi.learner.KernelMatrix;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.api.spi.learner.OutputContext;
import dev.dkm.api.spi.learner.Predictor;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.engine.Pass;
import dev.dkm.engine.SymmetricBlocks;
import dev.dkm.engine.Workers;
import dev.dkm.network.output.Output;
import dev.dkm.network.output.OwnOutput;
import dev.dkm.network.output.VariationalOutput;
import dev.dkm.network.predict.InducingUpdate;
import dev.dkm.network.predict.NetworkPredictor;
import dev.dkm.network.trace.Architecture;
import dev.dkm.network.trace.Batch;
import dev.dkm.network.trace.Leaf;
import dev.dkm.network.trace.Weights;
import dev.dkm.network.train.AllNodes;
import dev.dkm.network.train.LocalRows;
import dev.dkm.network.train.Needs;
import dev.dkm.network.train.Training;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A network, as learners use it.
 *
 * @param plannedRows how many its plan was made for
 */
public record TracedNetwork(Architecture architecture, int plannedRows, Workers workers)
    implements Network {
  @Override
  public double check() {
    return Needs.check(architecture, plannedRows);
  }

  @Override
  public Map<String, Matrix> train(Job job) {
    return train(job, Optional.empty());
  }

  @Override
  public Map<String, Matrix> train(Job job, Steering steering) {
    return train(job, Optional.of(steering));
  }

  @Override
  public Predictor predictor(Map<String, Matrix> weights) {
    return new NetworkPredictor(architecture, weights, workers);
  }

  @Override
  public Optional<Map<String, Matrix>> conditioned(Map<String, Matrix> weights, Rows added) {
    return Output.of(architecture, weights) instanceof VariationalOutput output
            && output.likelihood().isConjugate()
        ? Optional.of(new InducingUpdate(architecture, weights, workers).with(added))
        : Optional.empty();
  }

  @Override
  public Map<String, Matrix> holding(Rows rows) {
    Map<String, Matrix> held = new HashMap<>(Map.of(ROWS, rows.features()));
    List<String> names = Output.kept(architecture);
    for (int i = 0; i < names.size(); i++) {
      held.put(
          OUTPUT + names.get(i),
          Weights.matrix(
              i == 0
                  ? Leaf.Data.TARGETS.expr(Shape.row(architecture.schema().outputs()))
                  : new Leaf.Side(i - 1).expr(Shape.row(1)),
              Batch.of(rows)));
    }
    return held;
  }

  @Override
  public Function<Rows, List<double[]>> compile(
      Map<String, Matrix> weights, Function<OutputContext, List<Expr>> results) {
    if (!(Output.of(architecture.predicting(weights), weights) instanceof OwnOutput output)) {
      throw new InputException(
          "A learner compiles a network under the library's output layer; give it one of its own.");
    }
    Pass<?> pass = output.trace().prepare(results.apply(output), workers);
    return rows -> pass.rows(Batch.of(rows), workers);
  }

  @Override
  public KernelMatrix kernel(Map<String, Matrix> weights, Rows rows, Matrix.Entries added) {
    SymmetricBlocks<?> blocks =
        SymmetricBlocks.of(
            architecture.predicting(weights).precision(),
            rows.size(),
            new KernelStrips(architecture, weights, rows, added),
            workers);

    return new KernelMatrix() {
      @Override
      public double[] times(double[] x, int columns) {
        return blocks.times(x, columns);
      }

      @Override
      public double[] solve(double[] s, double[] y) {
        return blocks.solve(s, y);
      }

      @Override
      public double[] leadingInverse(int size) {
        return blocks.leadingInverse(size);
      }
    };
  }

  private Map<String, Matrix> train(Job job, Optional<Steering> steering) {
    boolean mixes = architecture.mixesRows();
    Architecture own = mixes ? architecture.training(job.rows()) : architecture;
    Rows rows =
        mixes
            ? new AllNodes(
                job.rows(), own.graph().orElseThrow(), architecture.schema().sides().size())
            : job.rows();
    // Any batch then stands for all rows.
    return new Training(
            own,
            mixes ? 1 : plannedRows,
            new LocalRows(own, rows, job.seed(), workers),
            job,
            steering,
            workers)
        .run();
  }
}
