package dev.dkm.inducing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Plan;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WarpedRecipeTest {
  @ParameterizedTest
  @CsvSource({"4000,1000", "40000,7000", "4000000,70000"})
  void aLargeTableTrainsInFewerEpochsAtTheSameSize(int rows, int steps) {
    Plan plan =
        new WarpedRecipe(new SparseRecipe("sparse"))
            .plan(
                new DataSummary(rows, Shape.row(5), false, Task.REGRESSION, 1, true),
                Options.DEFAULTS);
    assertThat(plan.stages().get(0).steps()).isEqualTo(steps);
    assertThat(plan.inducingCount()).isEqualTo(64);
  }
}
