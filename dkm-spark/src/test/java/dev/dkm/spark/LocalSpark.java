package dev.dkm.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dkm.api.InputException;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** A local session, and the frames and stages that the tests share. */
final class LocalSpark {
  private LocalSpark() {}

  /** The running session, or else a new one. */
  static SparkSession session() {
    return builder().getOrCreate();
  }

  static SparkSession.Builder builder() {
    return SparkSession.builder()
        .master("local[2,2]")
        .config("spark.ui.enabled", false)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.sql.adaptive.enabled", false)
        .config("spark.sql.codegen.wholeStage", false)
        .config("spark.sql.codegen.factoryMode", "NO_CODEGEN")
        .config("spark.sql.shuffle.partitions", 2);
  }

  static Dataset<Row> frame(String schema, int rows, BiFunction<Integer, Random, Object[]> cells) {
    Random random = new Random(1);
    return session()
        .createDataFrame(
            IntStream.range(0, rows)
                .mapToObj(i -> RowFactory.create(cells.apply(i, random)))
                .toList(),
            StructType.fromDDL(schema));
  }

  static Dataset<Row> table(int rows) {
    return frame(
        "a double, b double, kind string, label double",
        rows,
        (i, random) -> {
          double a = random.nextGaussian();
          return new Object[] {
            a,
            random.nextGaussian(),
            i % 3 == 0 ? "up" : "down",
            Math.sin(a) + (i % 3 == 0 ? 1 : 0) + 0.05 * random.nextGaussian()
          };
        });
  }

  static VectorAssembler assembler(String... columns) {
    return new VectorAssembler().setInputCols(columns).setOutputCol("features");
  }

  static Pipeline pipeline(PipelineStage... stages) {
    return new Pipeline().setStages(stages);
  }

  static <T extends DkmEstimator<T>> T small(T stage, int steps) {
    return stage.setInducing(12).setLayers(1).setMaxIter(steps);
  }

  static DkmRegressor quick() {
    return small(new DkmRegressor(), 30).setInputCols("a", "b", "kind");
  }

  static void refused(Dataset<Row> frame, DkmEstimator<?> stage, String words) {
    assertThatThrownBy(() -> stage.fit(frame))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(words);
    assertThat(session().sparkContext().getPersistentRDDs().isEmpty())
        .as("nothing cached")
        .isTrue();
  }
}
