package dev.dkm.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.Estimate;
import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Spec;
import dev.dkm.conv.ConvPlugin;
import dev.dkm.core.Dkm;
import dev.dkm.core.distributed.Cluster;
import dev.dkm.core.distributed.DistributedFit;
import dev.dkm.core.distributed.Shard;
import dev.dkm.data.DemoData;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.evaluation.MulticlassClassificationEvaluator;
import org.apache.spark.ml.evaluation.RegressionEvaluator;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.ml.image.ImageSchema;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SparkTest {
  private static final SparkSession SPARK =
      SparkSession.builder()
          .master("local[2,2]")
          .config("spark.ui.enabled", false)
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.sql.shuffle.partitions", 3)
          .getOrCreate();
  private static final Dkm DKM = Dkm.create();

  @AfterAll
  static void stop() {
    SPARK.stop();
  }

  private static Dataset<Row> table(int rows) {
    Random random = new Random(1);
    return SPARK.createDataFrame(
        IntStream.range(0, rows)
            .mapToObj(
                i -> {
                  double a = random.nextGaussian();
                  String kind = i % 3 == 0 ? "up" : "down";
                  return RowFactory.create(
                      a,
                      random.nextGaussian(),
                      kind,
                      Math.sin(a) + (i % 3 == 0 ? 1 : 0) + 0.05 * random.nextGaussian());
                })
            .toList(),
        StructType.fromDDL("a double, b double, kind string, label double"));
  }

  private static Dataset<Row> digits(int rows) {
    Images images = DemoData.digits();
    return SPARK.createDataFrame(
        IntStream.range(0, rows)
            .mapToObj(images::get)
            .map(image -> RowFactory.create(image.pixels(), Double.valueOf(image.label())))
            .toList(),
        StructType.fromDDL("features binary, label double"));
  }

  private static DkmRegressor quick() {
    return new DkmRegressor()
        .setInputCols("a", "b", "kind")
        .setInducing(12)
        .setLayers(1)
        .setMaxIter(30);
  }

  @ParameterizedTest
  @CsvSource({
    "table,1,0",
    "table,3,0",
    "table,20,0",
    "table,3,32",
    "images,1,0",
    "images,2,0",
    "images,7,0",
    "images,3,32"
  })
  void everyPassEqualsThatOfOneLocalShard(String kind, int partitions, int minibatch) {
    boolean images = kind.equals("images");
    Dataset<Row> frame = (images ? digits(70) : table(70)).repartition(partitions + 1);
    DkmEstimator<?> stage = images ? new DkmClassifier().setImageSize(8, 8, 1) : quick();
    Task task = images ? Task.CLASSIFICATION : Task.REGRESSION;
    Options options =
        Options.target("label")
            .with(Option.TASK, task)
            .with(
                images
                    ? Options.DEFAULTS.with(Option.CROP, 1).with(ConvPlugin.WIDTHS, List.of(8, 12))
                    : Options.DEFAULTS.with(Option.INDUCING, 12));

    try (ShuffledRows rows =
        new ShuffledRows(
            frame,
            Layout.of(frame.schema(), stage, List.of(), List.of()),
            frame.schema().apply("label"),
            0)) {
      Options run =
          options.with(Option.STEPS, 3).with(Option.BATCH, minibatch == 0 ? 70 : minibatch);
      DistributedFit fit = new DistributedFit(rows.sample(task), 70, run, Listener.SILENT);
      Shard whole = new Shard(0, 1);
      whole.add(rows.sample(task), fit.preprocessing());
      Cluster spark = new SparkCluster(rows.shards(fit.preprocessing(), partitions));
      AtomicInteger passes = new AtomicInteger();
      fit.run(
          request -> {
            double[][] sums = spark.sum(request);
            double[] expected =
                Stream.of(whole.answer(request)).flatMapToDouble(Arrays::stream).toArray();
            double largest = Arrays.stream(expected).map(Math::abs).max().orElseThrow();
            assertThat(largest).isGreaterThan(1e-4);
            assertThat(Stream.of(sums).flatMapToDouble(Arrays::stream).toArray())
                .containsExactly(expected, within(1e-9 * Math.max(1, largest)));
            passes.incrementAndGet();
            return sums;
          });
      assertThat(passes).hasValueGreaterThan(3);
    }
  }

  @Test
  void aPipelineFitsSavesLoadsAndTransforms(@TempDir Path folder) throws IOException {
    Dataset<Row> rows = table(200).filter("kind = 'down'");
    Pipeline pipeline =
        new Pipeline()
            .setStages(
                new PipelineStage[] {
                  new VectorAssembler()
                      .setInputCols(new String[] {"a", "b"})
                      .setOutputCol("features"),
                  new DkmRegressor()
                      .setInducing(12)
                      .setLayers(1)
                      .setMaxIter(30)
                      .setSdCol("spread")
                      .setOptions(Options.DEFAULTS.with(Option.KERNEL, Spec.of("rbf")))
                });
    pipeline.save(folder + "/pipeline");
    PipelineModel fitted = Pipeline.load(folder + "/pipeline").fit(rows);
    fitted.save(folder + "/fitted");
    Dataset<Row> scored = PipelineModel.load(folder + "/fitted").transform(rows);
    assertThat(scored.collectAsList()).isEqualTo(fitted.transform(rows).collectAsList());
    assertThat(new RegressionEvaluator().evaluate(scored)).isLessThan(0.1);

    ((DkmModel) fitted.stages()[1]).model().save(folder.resolve("m.dkm"));
    Row first = scored.first();
    Estimate local =
        DKM.load(folder.resolve("m.dkm"))
            .predict(
                Table.of(Column.of("b", first.getDouble(1)), Column.of("a", first.getDouble(0))))
            .estimate(0);
    assertThat(first.<Double>getAs("prediction")).isEqualTo(local.mean());
    assertThat(first.<Double>getAs("spread")).isEqualTo(local.sd());
  }

  @Test
  void aSideColumnReachesTrainingAndPrediction() {
    Dataset<Row> rows =
        table(200)
            .withColumn("error", functions.expr("if(b > 0, 3.0d, 0.0d)"))
            .withColumn("label", functions.expr("label + error * sin(1000 * b) * 1.4"));
    DkmModel model =
        quick()
            .setMaxIter(60)
            .setOptions(Options.DEFAULTS.with(Option.NOISE_COLUMN, "error"))
            .fit(rows);
    assertThat(model.model().info().inputs()).containsExactly("a", "b", "kind");
    assertThat(model.transform(rows).collectAsList())
        .allSatisfy(
            row ->
                assertThat(row.<Double>getAs("sd"))
                    .isCloseTo(row.<Double>getAs("error"), within(0.6)));
  }

  @Test
  void aLocalModelScoresADataFrame() {
    Table table =
        Table.of(
            Column.of("a", IntStream.range(-20, 20).mapToDouble(i -> i / 10.0).toArray()),
            Column.of(
                "side",
                IntStream.range(-20, 20)
                    .mapToObj(i -> i < 0 ? "left" : "right")
                    .toArray(String[]::new)));
    Model model =
        DKM.fit(table, Options.target("side").with(Option.STEPS, 30).with(Option.FOLDS, 2));
    for (Row row : DkmModel.of(model).transform(table(10)).collectAsList()) {
      Predictions expected = model.predict(new double[] {row.getDouble(0)});
      assertThat(row.<String>getAs("prediction")).isEqualTo(expected.label(0));
      assertThat(row.<Vector>getAs("probability").toArray()).isEqualTo(expected.probabilities(0));
    }
  }

  @Test
  void aClassifierLearnsImages() {
    DkmModel model =
        new DkmClassifier().setImageSize(8, 8, 1).setMaxIter(40).setBatchSize(60).fit(digits(300));
    assertThat(
            new MulticlassClassificationEvaluator()
                .setMetricName("accuracy")
                .evaluate(model.transform(digits(300))))
        .isGreaterThan(0.7);
  }

  @Test
  void sparksImagesAreReadRedFirst() {
    Dataset<Row> frame =
        SPARK.createDataFrame(
            List.of(
                RowFactory.create(
                    RowFactory.create("x", 1, 2, 3, 16, new byte[] {1, 2, 3, 4, 5, 6}))),
            ImageSchema.imageSchema());
    Images images =
        (Images)
            Layout.of(
                    frame.schema(),
                    new DkmClassifier().setFeaturesCol("image"),
                    List.of(),
                    List.of())
                .read(frame.collectAsList(), null);
    assertThat(images.shape()).isEqualTo(Shape.image(1, 2, 3));
    assertThat(images.get(0).pixels()).containsExactly(3, 2, 1, 6, 5, 4);
  }

  @Test
  void theInputsPartitionsAndARetriedTaskChangeNothing() {
    DkmRegressor stage =
        quick()
            .setMaxIter(5)
            .setBatchSize(32)
            .setOptions(Options.DEFAULTS.with(Option.KERNEL, Spec.of("flaky")));
    FlakyPlugin.ARMED.set(true);
    Map<String, Matrix> retried = stage.fit(table(100).repartition(7)).model().parameters(0);
    assertThat(FlakyPlugin.ARMED).isFalse();
    assertThat(stage.fit(table(100)).model().parameters(0)).isEqualTo(retried);
  }

  @Test
  void badFramesGetClearErrors() {
    refused(
        table(40).withColumn("b", functions.expr("if(a > 1, null, b)")),
        quick(),
        "Column 'b' holds a null");
    refused(
        table(40).withColumn("label", functions.expr("if(a > 1, null, label)")),
        quick().setHandleInvalid("keep"),
        "Column 'label' holds a null");
    refused(
        table(40).withColumn("b", functions.expr("array(b)")),
        quick(),
        "Column 'b' has the type array<double>");
    refused(table(40), quick().setLabelCol("kind"), "use DkmClassifier");
    refused(table(40), new DkmRegressor(), "no column 'features'");
    refused(table(40), new DkmRegressor().setFeaturesCol("a"), "cast it to a vector");
    refused(table(0), quick(), "has 0 rows");
    refused(
        table(40),
        quick().setOptions(Options.DEFAULTS.with(Option.FOLDS, 5)),
        "'folds' does not apply on Spark");
  }

  @Test
  void gapsAreFilledOnRequest() {
    Dataset<Row> rows = table(40).withColumn("b", functions.expr("if(a > 1, null, b)"));
    assertThat(
            quick()
                .setMaxIter(2)
                .setHandleInvalid("keep")
                .fit(rows)
                .transform(rows)
                .filter("b is null and sd > 0")
                .count())
        .isEqualTo(rows.filter("b is null").count())
        .isPositive();
  }

  private static void refused(Dataset<Row> frame, DkmRegressor stage, String words) {
    assertThatThrownBy(() -> stage.fit(frame))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(words);
  }
}
