package dev.dkm.examples.plugin;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.LayerContext;

/** Divides each point by a learned power of its length. */
final class Cosine implements Layer {
  @Override
  public Blocks apply(Blocks input, LayerContext context) {
    Expr power = context.real("power", 0.5);
    return input.map(gram -> gram.xy().div(gram.norm().pow(power)));
  }
}
