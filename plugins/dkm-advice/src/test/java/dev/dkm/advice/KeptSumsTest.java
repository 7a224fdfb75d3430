package dev.dkm.advice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KeptSumsTest {
  private static List<String> found(int rows, int columns, Consumer<double[]> rule) {
    Random random = new Random(rows);
    Table table =
        Table.of(
            Stream.generate(() -> random.doubles(columns, 1, 30).toArray())
                .limit(rows)
                .peek(rule)
                .toArray(double[][]::new));
    return KeptSums.in(table, table.columns().stream().map(Column::name).toList()).stream()
        .map(limit -> limit.text().split("'", -1)[1])
        .toList();
  }

  @Test
  void sumsAreFoundAmongOtherColumnsDespiteRounding() {
    assertThat(
            found(
                8,
                7,
                x -> {
                  x[4] = 100 - x[0] - x[2];
                  x[6] = 40 - x[5];
                }))
        .containsExactlyInAnyOrder("x1+x3+x5=100", "x6+x7=40");
    assertThat(
            found(
                20,
                4,
                x -> {
                  x[3] = 100 - x[0] - x[1];
                  Arrays.setAll(x, j -> Math.rint(10 * x[j]) / 10);
                }))
        .containsExactly("x1+x2+x4=100");
    assertThat(found(40, 25, x -> x[20] = 100 - x[3] - x[9])).containsExactly("x4+x10+x21=100");
  }

  @Test
  void aTraceIsPartOfItsSumAndATotalFollowsItsParts() {
    assertThat(
            found(
                12,
                3,
                x -> {
                  x[1] /= 1000;
                  x[2] = 50 - x[0] - x[1];
                }))
        .containsExactly("x1+x2+x3=50");
    assertThat(found(12, 3, x -> x[2] = x[0] + 2 * x[1])).containsExactly("-x1-2*x2+x3=0");
  }

  @Test
  void chanceMakesNone() {
    IntStream.range(4, 14).forEach(rows -> assertThat(found(rows, 12, x -> {})).isEmpty());
  }
}
