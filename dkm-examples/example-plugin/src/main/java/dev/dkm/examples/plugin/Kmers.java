package dev.dkm.examples.plugin;

import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.Columns;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.StringKernel;
import java.util.stream.IntStream;

/**
 * A spectrum kernel: the cosine of two strings' counts of their substrings of k characters. A
 * learned share goes to those that are also in the same place, which is what matters in aligned
 * sequences.
 */
record Kmers(int k) implements StringKernel {
  @Override
  public Expr evaluate(Columns columns, Parameters parameters) {
    Expr anywhere = columns.gram(this::sorted, Kmers::equalPairs).cosine();
    Expr inPlace = columns.gram(this::codes, Kmers::equalPlaces).cosine();
    return anywhere.plus(inPlace.times(parameters.positive("inPlace", 1)));
  }

  /**
   * Each substring as a number, which is quick to compare. Two rarely share one, and the kernel is
   * valid even then.
   */
  private int[] codes(String text) {
    return IntStream.rangeClosed(0, text.length() - k)
        .map(at -> text.substring(at, at + k).hashCode())
        .toArray();
  }

  private int[] sorted(String text) {
    return IntStream.of(codes(text)).sorted().toArray();
  }

  private static double equalPairs(int[] a, int[] b) {
    int pairs = 0;
    int from = 0;
    for (int code : a) {
      while (from < b.length && b[from] < code) {
        from++;
      }
      for (int j = from; j < b.length && b[j] == code; j++) {
        pairs++;
      }
    }
    return pairs;
  }

  private static double equalPlaces(int[] a, int[] b) {
    int places = 0;
    for (int i = 0; i < Math.min(a.length, b.length); i++) {
      places += a[i] == b[i] ? 1 : 0;
    }
    return places;
  }
}
