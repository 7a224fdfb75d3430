package dev.dkm.strings;

import dev.dkm.api.InputException;
import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.Columns;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.StringKernel;
import dev.dkm.api.spi.input.Bag;
import java.util.List;
import java.util.Optional;

/** The cosine of two texts' words, plus a learned multiple of that of their character n-grams. */
final class NgramKernel implements StringKernel {
  @Override
  public Optional<String> columnKind() {
    return Optional.of(TextKind.ID);
  }

  @Override
  public Expr evaluate(Columns columns, Parameters parameters) {
    List<Bag> own = columns.bags().stream().filter(WeightedCounts.class::isInstance).toList();
    if (own.isEmpty()) {
      throw new InputException(
          "It reads text, and none of its columns is read so; name one, as in --kernel"
              + " 'ngram[COLUMN]'.");
    }
    return own.stream()
        .map(
            bag ->
                columns
                    .gram(bag)
                    .xy()
                    .times(
                        bag.name().equals("words")
                            ? Expr.of(1)
                            : parameters.positive(bag.name(), 1)))
        .reduce(Expr::plus)
        .orElseThrow();
  }
}
