package dev.dkm.network.trace;

import com.google.common.base.Suppliers;
import com.google.common.cache.CacheBuilder;
import dev.dkm.api.spi.input.InputColumn;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleBiFunction;

/** A plugin's function of two raw values, summed over some columns. */
record PairwiseComparison<V>(
    List<ValuePairs.Source> sources, Function<String, V> prepare, ToDoubleBiFunction<V, V> inner)
    implements ValuePairs.Comparison<PairwiseComparison.Cells<V>> {
  /** The most products that are kept: 32 MB. */
  private static final int MOST_KEPT = 1 << 22;

  /** A row's values, which are prepared only if a product is not known. */
  record Cells<V>(List<String> raw, Supplier<List<V>> prepared) {}

  @Override
  public Cells<V> of(List<InputColumn> columns, double[] features) {
    List<String> raw =
        sources.stream().map(source -> source.values(columns).get(source.index(features))).toList();
    return new Cells<>(raw, Suppliers.memoize(() -> raw.stream().map(prepare).toList()));
  }

  @Override
  public double between(Cells<V> a, Cells<V> b) {
    double sum = 0;
    for (int k = 0; k < sources.size(); k++) {
      sum += inner.applyAsDouble(a.prepared.get().get(k), b.prepared.get().get(k));
    }
    return sum;
  }

  /** Every step asks for the same products with the inducing rows again. */
  @Override
  public BiConsumer<Cells<V>, double[]> against(List<Cells<V>> others) {
    Map<List<String>, double[]> kept =
        CacheBuilder.newBuilder()
            .maximumSize(MOST_KEPT / Math.max(others.size(), 64))
            .<List<String>, double[]>build()
            .asMap();
    return (own, into) -> {
      double[] known = kept.get(own.raw);
      if (known == null) {
        known = others.stream().mapToDouble(other -> between(own, other)).toArray();
        kept.put(own.raw, known);
      }
      System.arraycopy(known, 0, into, 0, known.length);
    };
  }
}
