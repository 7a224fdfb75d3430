package dev.dkm.network.trace;

import dev.dkm.api.spi.input.Bag;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.TermIndex;
import dev.dkm.api.spi.input.Terms;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** The inner product of the terms that a bag finds, summed over some columns. */
record TermComparison(List<ValuePairs.Source> sources, Bag bag)
    implements ValuePairs.Comparison<List<Terms>> {
  @Override
  public List<Terms> of(List<InputColumn> columns, double[] features) {
    return sources.stream()
        .map(source -> source.values(columns).terms(bag, source.index(features)))
        .toList();
  }

  @Override
  public double between(List<Terms> a, List<Terms> b) {
    double sum = 0;
    for (int k = 0; k < a.size(); k++) {
      sum += a.get(k).dot(b.get(k));
    }
    return sum;
  }

  @Override
  public BiConsumer<List<Terms>, double[]> against(List<List<Terms>> others) {
    List<TermIndex> indexes =
        IntStream.range(0, sources.size())
            .mapToObj(k -> new TermIndex(others.stream().map(row -> row.get(k)).toList()))
            .toList();
    return (own, into) -> {
      for (int k = 0; k < indexes.size(); k++) {
        indexes.get(k).addProducts(own.get(k), into);
      }
    };
  }
}
