package dev.dkm.spark;

import static dev.dkm.spark.LocalSpark.session;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.dkm.api.Options;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class SweepTest {
  /** Each row's key is its number, so all lie in the first bin. */
  private static Sweep sweep(int count, boolean classes) {
    Dataset<Row> rows =
        session()
            .range(0, count, 1, 3)
            .selectExpr(
                "if(id in (40, 80), float('NaN'), float(1)) a",
                "if(id = 70, null, if(id > 50, 'rare', 'usual')) b",
                "if(id = 99, double('NaN'), 2d) c",
                "id - 5 label",
                "id");
    Layout layout =
        new DkmRegressor().setInputCols("a", "b", "c").layout(rows.schema(), Options.DEFAULTS);
    try (KeyedRows keyed = KeyedRows.of(rows)) {
      return Sweep.of(keyed, layout, classes);
    }
  }

  @Test
  void eachTraitHasItsFirstRowAcrossPartitions() {
    Sweep sweep = sweep(100, false);
    assertThat(sweep.traits())
        .containsOnly(
            entry(new Trait(Trait.Kind.CELL_GAP, 0, ""), 40L),
            entry(new Trait(Trait.Kind.CELL_DIFFERS, 1, ""), 51L),
            entry(new Trait(Trait.Kind.CELL_GAP, 1, ""), 70L),
            entry(new Trait(Trait.Kind.CELL_GAP, 2, ""), 99L),
            entry(new Trait(Trait.Kind.CELL_DIFFERS, 3, ""), 1L));
    assertThat(sweep.low(0, 2)).isEqualTo(-5);
    assertThat(sweep.high(0, 2)).isEqualTo(94);
  }

  @Test
  void aMeasuredLabelIsRefusedAsClasses() {
    assertThatThrownBy(() -> sweep(120_000, true)).hasMessageContaining("DkmRegressor");
  }
}
