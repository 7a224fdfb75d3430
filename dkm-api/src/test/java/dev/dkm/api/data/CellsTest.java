package dev.dkm.api.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CellsTest {
  @Test
  void shortNumbersHaveTheBitsThatJavaGivesThem() {
    Random random = new Random(0);
    for (int i = 0; i < 20_000; i++) {
      String text =
          BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(18))
              .toPlainString();
      assertThat(Cells.number(text, false)).as(text).isEqualTo(Double.parseDouble(text));
      assertThat(Cells.number(text.replace('.', ','), true))
          .as(text)
          .isEqualTo(Double.parseDouble(text));
    }
    assertThat(Stream.of("-", ".", "-.", "1.2.3", "--1").map(text -> Cells.number(text, false)))
        .allMatch(value -> value.isNaN());
  }
}
