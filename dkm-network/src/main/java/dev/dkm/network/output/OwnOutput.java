package dev.dkm.network.output;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Given;
import dev.dkm.api.spi.Latent;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.learner.OutputContext;
import dev.dkm.api.spi.learner.OutputLayer;
import dev.dkm.network.trace.Trace;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A learner's own output layer, and what it can read. */
public final class OwnOutput extends Output implements OutputContext {
  private final OutputLayer own;

  OwnOutput(Trace trace, Likelihood likelihood, Map<String, Given> givens, OutputLayer own) {
    super(trace, likelihood, givens);
    this.own = own;
    own.declare(this);
  }

  @Override
  public List<Latent> latents() {
    return own.latents(this);
  }

  @Override
  public Expr factor(int target) {
    return own.explained(this, target);
  }

  @Override
  Expr objective(int rows, int batch) {
    return own.objective(this, rows, batch);
  }

  @Override
  public Blocks top() {
    return top;
  }

  @Override
  public LayerContext layer() {
    return scope;
  }

  @Override
  public Expr targets() {
    return targets;
  }

  @Override
  public Expr centredTarget(int target) {
    return centred(y(target), target);
  }

  @Override
  public Expr withPriorMean(Expr mean, int target) {
    return shifted(mean, target, latentNames.get(0));
  }

  @Override
  public Expr weight(int target) {
    return weights(target, this::side).orElse(Expr.of(1)).broadcastTo(Shape.row(1));
  }

  @Override
  public Expr noise(int target) {
    return noise(target, this::side);
  }

  @Override
  public Optional<Expr> column(String name) {
    return Optional.of(scope.schema().sides().indexOf(name))
        .filter(index -> index >= 0)
        .map(this::side);
  }
}
