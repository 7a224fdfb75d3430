package dev.dkm.api.spi.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TermIndexTest {
  private static final int COUNT = 40;
  private static final Bag DIVISORS =
      new Bag() {
        @Override
        public String name() {
          return "divisors";
        }

        @Override
        public Map<String, Double> terms(String value) {
          int n = Integer.parseInt(value);
          return IntStream.rangeClosed(1, n)
              .filter(d -> n % d == 0)
              .boxed()
              .collect(Collectors.toMap(String::valueOf, d -> (double) d));
        }
      };

  @Test
  void productsThroughTheIndexFollowTheirDefinition() {
    RawValues values =
        RawValues.NONE.extendedBy(IntStream.rangeClosed(1, COUNT + 5).mapToObj(String::valueOf));
    TermIndex index =
        new TermIndex(IntStream.range(0, COUNT).mapToObj(i -> values.terms(DIVISORS, i)).toList());
    double[] a = IntStream.range(0, 2 * COUNT).mapToDouble(at -> at % 7 - 3).toArray();
    double[] all = index.gramTimes(a, 2);
    for (int i = 0; i < values.size(); i++) {
      int n = i + 1;
      double[] expected =
          IntStream.rangeClosed(1, COUNT)
              .mapToDouble(
                  m ->
                      IntStream.rangeClosed(1, m)
                          .filter(d -> m % d == 0 && n % d == 0)
                          .map(d -> d * d)
                          .sum())
              .toArray();
      double[] found = new double[COUNT];
      index.addProducts(values.terms(DIVISORS, i), found);
      assertThat(found).isEqualTo(expected);
      assertThat(values.terms(DIVISORS, i).dot(values.terms(DIVISORS, 11))).isEqualTo(expected[11]);
      double[] weighted = new double[2];
      index.weighted(a, 2).accept(values.terms(DIVISORS, i), weighted);
      assertThat(weighted[1])
          .isEqualTo(IntStream.range(0, COUNT).mapToDouble(m -> expected[m] * a[2 * m + 1]).sum());
      assertThat(i >= COUNT || all[2 * i + 1] == weighted[1]).isTrue();
    }
  }
}
