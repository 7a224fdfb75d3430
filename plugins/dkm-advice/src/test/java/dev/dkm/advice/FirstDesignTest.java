package dev.dkm.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FirstDesignTest {
  private static Table design(int rows, String bounds, String... limits) {
    return FirstDesign.of(
        Options.DEFAULTS
            .with(AdvicePlugin.START, rows)
            .with(Option.BOUNDS, List.of(bounds.split(",")))
            .with(AdvicePlugin.SUBJECT_TO, List.of(limits)));
  }

  @Test
  void itFillsEveryRangeOnItsOwnScale() {
    Table rows = design(12, "a=0:1,rate=1e-6:1,n=1..4,solvent=water:ethanol:oil");
    assertThat(
            Arrays.stream(new ColumnText(rows, "a").numbers())
                .map(a -> Math.floor(12 * a))
                .distinct())
        .hasSize(12);
    assertThat(
            Arrays.stream(new ColumnText(rows, "rate").numbers())
                .map(rate -> Math.floor(Math.log10(rate)))
                .distinct())
        .hasSize(6);
    assertThat(new ColumnText(rows, "n").labels().filter("4"::equals)).hasSize(3);
    assertThat(new ColumnText(rows, "solvent").labels().filter("oil"::equals)).hasSize(4);
  }

  /** The last three numbers are the weights of a, b and c in a sum that must be the fourth. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a=0:1,b=0:1,c=0:1|a+b+c=1|1|1|1|1",
            "a=0:100,b=0:3,c=0.0001:0.1|a + b + c == 100|1|1|1|100",
            "a=0:10,b=0:10,c=1:1|3a+7*b=10.01|3|7|0|10.01",
        "a=0..20,b=0..20,c=0..20|6*a+10*b=90-15*c|6|10|15|90",
            "a=0..9,b=0:1,c=0:1|a/2=1+b+c;b>=2*c|0.5|-1|-1|1",
            "a=0:1,b=0:1,c=0:1|a+b+c=1;a=2*b;0.1<=c<=0.7|1|-2|0|0"
      })
  void anEqualityHoldsInTheDigitsThatAreWritten(
      String bounds, String limits, BigDecimal a, BigDecimal b, BigDecimal c, BigDecimal total) {
    Table rows = design(8, bounds, limits.split(";"));
    for (int row = 0; row < 8; row++) {
      assertThat(
              a.multiply(new BigDecimal(rows.column("a").text(row)))
                  .add(b.multiply(new BigDecimal(rows.column("b").text(row))))
                  .add(c.multiply(new BigDecimal(rows.column("c").text(row)))))
          .isEqualByComparingTo(total);
    }
    assertThat(new ColumnText(rows, "b").labels().distinct()).hasSizeGreaterThan(2);
  }

  @Test
  void aStrictLimitRulesOutItsEnd() {
    Table rows = design(9, "a-1=0..5,a (%)=0..5", "a-1 + a (%) < 3");
    assertThat(
            IntStream.range(0, 9)
                .mapToDouble(
                    row ->
                        new ColumnText(rows, "a-1").number(row)
                            + new ColumnText(rows, "a (%)").number(row))
                .max())
        .hasValue(2);
  }

  @Test
  void aConflictNamesJustItsOwnLimits() {
    assertThatThrownBy(
            () -> design(4, "a=0:1,b=0:1,c=0:1", "a+b>=1.5", "c<=0.5", "a-c<=0.9", "a+2*b<=1.9"))
        .hasMessageContaining("'a+b>=1.5' and 'a+2*b<=1.9'")
        .hasMessageContaining("a=0:1, b=0:1;");
    assertThatThrownBy(() -> design(4, "a=0..9,b=0..9", "2*a+2*b=7"))
        .hasMessageContaining("'2*a+2*b=7'");
  }

  @ParameterizedTest
  @CsvSource({
    "a*b<=1,multiplies",
    "a+z<=1,at 'z<=1'",
    "a+b,at its end",
    "1<=2,limits no column",
    "a+s<=1,no range of numbers"
  })
  void aWrongLimitSaysWhere(String limit, String message) {
    assertThatThrownBy(() -> design(4, "a=0:1,b=0:1,s=x:y", limit))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }
}
