package dev.dkm.strings;

import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.Columns;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.StringKernel;
import dev.dkm.api.spi.input.Bag;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The cosine of two sequences' counts of their substrings of k letters: as a bag, and as a kernel
 * that users write.
 */
record Spectrum(int k) implements Bag, StringKernel {
  @Override
  public String name() {
    return "spectrum" + k;
  }

  @Override
  public Map<String, Double> terms(String value) {
    return Bag.unit(counts(value));
  }

  Map<String, Double> counts(String value) {
    String letters = value.replace("-", "");
    Map<String, Double> counts = new HashMap<>();
    for (int at = 0; at + k <= letters.length(); at++) {
      counts.merge(letters.substring(at, at + k), 1.0, Double::sum);
    }
    return counts;
  }

  @Override
  public Optional<String> columnKind() {
    return Optional.of(SequenceKind.ID);
  }

  @Override
  public Expr evaluate(Columns columns, Parameters parameters) {
    return columns.gram(this).xy();
  }
}
