package dev.dkm.spark.internal;

import dev.dkm.api.Model;
import dev.dkm.api.Options;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.learner.Candidate;
import dev.dkm.api.spi.learner.LearnerContext;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.api.spi.learner.OutputLayer;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.Schema;
import dev.dkm.core.internal.model.Assignment;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntConsumer;

/** A learner's context, in which its parts are a cluster's tasks. */
record SpreadContext(
    Assignment own, BiFunction<Map<String, Matrix>, List<Rows>, List<Map<String, Matrix>>> tasks)
    implements LearnerContext {
  @Override
  public List<Map<String, Matrix>> fitParts(Map<String, Matrix> start, List<Rows> parts) {
    return tasks.apply(start, parts);
  }

  @Override
  public Candidate candidate() {
    return own.candidate();
  }

  @Override
  public Options options() {
    return own.options();
  }

  @Override
  public Schema schema() {
    return own.schema();
  }

  @Override
  public DataSummary summary() {
    return own.summary();
  }

  @Override
  public Spec likelihood() {
    return own.likelihood();
  }

  @Override
  public Network network() {
    return own.network();
  }

  @Override
  public Network network(OutputLayer output) {
    return own.network(output);
  }

  @Override
  public Model open(Matrix inner) {
    return own.open(inner);
  }

  @Override
  public Matrix compute(Expr formula) {
    return own.compute(formula);
  }

  @Override
  public void inParallel(int count, IntConsumer task) {
    own.inParallel(count, task);
  }

  @Override
  public Set<String> ids(Class<?> kind) {
    return own.ids(kind);
  }

  @Override
  public <T> T create(Class<T> kind, Spec spec) {
    return own.create(kind, spec);
  }
}
