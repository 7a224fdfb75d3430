package dev.dkm.tables.fullrank;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.input.Bag;
import dev.dkm.api.spi.input.InputColumn;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * How alike rows are in each of their columns' {@link Bag}s. Each counts as one more column of unit
 * length, with a scale of its own.
 */
final class Likenesses {
  /**
   * The strength of the prior on a scale's logarithm. It is weak, since one bag may stand for all
   * that there is.
   */
  private static final double PRIOR = 1;

  private final LayerContext context;
  private final int groups;
  private final Map<String, Blocks> all = new LinkedHashMap<>();

  /**
   * What the bags add to inner products: between inducing rows, between those and the data, and of
   * any row with itself.
   */
  record Products(Expr ii, Expr ti, Expr own) {
    Products plus(Products other) {
      return new Products(ii.plus(other.ii), ti.plus(other.ti), own.plus(other.own));
    }
  }

  /** For a table of so many columns. */
  Likenesses(LayerContext context, Expr features, Expr rows, int groups) {
    this.context = context;
    this.groups = groups;
    for (InputColumn column : context.schema().columns()) {
      for (Bag bag : column.bags()) {
        all.put(
            bag.name() + "(" + column.name().replace('/', '|') + ")",
            context.apply(
                (columns, parameters) -> bag.similarity(columns.gram(bag)), features, rows));
      }
    }
    all.keySet().forEach(name -> context.penalise(context.real(name, 0).square().times(PRIOR / 2)));
  }

  /** Under the scales of one of the kernel's terms; none if there is no bag. */
  Optional<Products> scaled(String term) {
    return all.entrySet().stream()
        .map(
            bag -> {
              Expr own = context.scope(term).real(bag.getKey(), 0);
              context.penalise(own.square().times(PRIOR / 2));
              Expr square = context.real(bag.getKey(), 0).plus(own).exp().div(groups);
              return new Products(
                  bag.getValue().ii().times(square), bag.getValue().ti().times(square), square);
            })
        .reduce(Products::plus);
  }
}
