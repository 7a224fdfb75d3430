package dev.dkm.examples.plugin;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.LayerContext;
import java.util.Optional;

/** Divides each point by a fixed or learned power of its length. */
record Cosine(Optional<Double> fixed) implements Layer {
  @Override
  public Blocks apply(Blocks input, LayerContext context) {
    Expr power = fixed.map(Expr::of).orElseGet(() -> context.real("power", 0.5));
    return input.map(gram -> gram.xy().div(gram.norm().pow(power)));
  }
}
