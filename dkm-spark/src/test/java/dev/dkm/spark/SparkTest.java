package dev.dkm.spark;

import static dev.dkm.spark.LocalSpark.quick;
import static dev.dkm.spark.LocalSpark.session;
import static dev.dkm.spark.LocalSpark.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.Estimate;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Spec;
import dev.dkm.conv.ConvPlugin;
import dev.dkm.core.Dkm;
import dev.dkm.data.DemoData;
import dev.dkm.samples.Samples;
import dev.dkm.spark.internal.Cluster;
import dev.dkm.spark.internal.DistributedFit;
import dev.dkm.spark.internal.Executors;
import dev.dkm.spark.internal.PartRequest;
import dev.dkm.spark.internal.Places;
import dev.dkm.spark.internal.Shard;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.evaluation.MulticlassClassificationEvaluator;
import org.apache.spark.ml.evaluation.RegressionEvaluator;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SparkTest {

  private static final Dkm DKM = Dkm.create();

  private static Dataset<Row> digits(int rows) {
    Images images = DemoData.digits();
    return session()
        .createDataFrame(
            IntStream.range(0, rows)
                .mapToObj(images::get)
                .map(image -> RowFactory.create(image.pixels(), Double.valueOf(image.label())))
                .toList(),
            StructType.fromDDL("features binary, label double"));
  }

  @ParameterizedTest
  @CsvSource({"table,17,0", "images,3,32"})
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

    Layout layout = stage.layout(frame.schema(), options);
    ShuffledRows rows = new ShuffledRows(frame, layout, options, false);
    ShuffledRows.Survey survey = rows.survey();
    AtomicInteger passes = new AtomicInteger();
    Executors checking =
        new Executors() {
          @Override
          public List<Map<String, double[][]>> answers(List<PartRequest> parts) {
            throw new AssertionError("A network has no parts");
          }

          @Override
          public Cluster shards(byte[] preprocessing) {
            Shard whole = new Shard(0, 0);
            whole.add(survey.sample(), preprocessing);
            Cluster spark =
                new SparkCluster(rows.shards(survey, preprocessing, partitions).cache());
            return request -> {
              double[][] sums = spark.sum(request);
              double[] expected =
                  Stream.of(whole.answer(request)).flatMapToDouble(Arrays::stream).toArray();
              double largest = Arrays.stream(expected).map(Math::abs).max().orElseThrow();
              assertThat(largest).isGreaterThan(1e-4);
              assertThat(Stream.of(sums).flatMapToDouble(Arrays::stream).toArray())
                  .containsExactly(expected, within(1e-9 * Math.max(1, largest)));
              passes.incrementAndGet();
              return sums;
            };
          }
        };
    Driver.fit(
        survey,
        checking,
        options.with(Option.STEPS, 2).with(Option.BATCH, minibatch == 0 ? 70 : minibatch),
        true);
    rows.close();
    session().sparkContext().getPersistentRDDs().values().foreach(shards -> shards.unpersist(true));
    assertThat(passes).hasValueGreaterThan(2);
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
        new DkmClassifier()
            .setImageSize(8, 8, 1)
            .setMaxIter(40)
            .setBatchSize(60)
            .setOptions(Options.DEFAULTS.with(ConvPlugin.WIDTHS, List.of(16, 24)))
            .fit(digits(300));
    assertThat(
            new MulticlassClassificationEvaluator()
                .setMetricName("accuracy")
                .evaluate(model.transform(digits(300))))
        .isGreaterThan(0.7);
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
  void theDefaultIsOneMachinesBlend() {
    Dataset<Row> rows = table(70);
    Model model = new DkmRegressor().setInputCols("a", "b", "kind").fit(rows).model();
    assertThat(model.info().parts()).extracting(ModelInfo.Part::model).contains("full-rank");
    assertThat(model.info().validation().orElseThrow().rows()).isEqualTo(70);
    assertThat(model.info().validation().orElseThrow().get("rmse")).isLessThan(0.15);
  }

  @Test
  void beyondTheSampleABlendsNetworkStreamsAllRows() {
    Dataset<Row> rows = table(900);
    Options options =
        Options.target("label")
            .with(Option.TASK, Task.REGRESSION)
            .with(Option.STEPS, 30)
            .with(Option.LEARNERS, List.of("sparse", "full-rank"));
    try (ShuffledRows shuffled =
        new ShuffledRows(rows, quick().layout(rows.schema(), options), options, false)) {
      ShuffledRows.Survey all = shuffled.survey();
      AtomicInteger dealt = new AtomicInteger();
      ShuffledRows.Survey survey =
          new ShuffledRows.Survey(
              all.layout(),
              all.sample().select(IntStream.range(0, 200).toArray()),
              List.of(),
              all.training(),
              all.heldOut());
      try (SparkExecutors executors =
          new SparkExecutors(
              session(),
              preprocessing -> {
                dealt.incrementAndGet();
                return shuffled.shards(survey, preprocessing, 2);
              })) {
        ModelInfo info = Driver.fit(survey, executors, options, false).info();
        assertThat(dealt).hasValue(1);
        assertThat(info.provenance()).containsEntry("rows", "900");
        assertThat(info.validation().orElseThrow().get("rmse")).isLessThan(0.1);
      }
    }
  }

  @Test
  void regionsThatAreTasksGiveTheLocalModel() {
    Table rows = Samples.wave(6100, 1);
    Options options =
        Options.target("y")
            .with(Option.LEARNERS, List.of("full-rank"))
            .with(Option.STEPS, 2)
            .with(Option.FOLDS, 1);
    AtomicInteger parts = new AtomicInteger();
    Executors counting =
        new Executors() {
          @Override
          public Cluster shards(byte[] preprocessing) {
            throw new AssertionError("Nothing streams");
          }

          @Override
          public List<Map<String, double[][]>> answers(List<PartRequest> requests) {
            parts.addAndGet(requests.size());
            return new SparkExecutors(session(), preprocessing -> null).answers(requests);
          }
        };
    Model spread =
        new DistributedFit(
                counting,
                names -> new Places(0, List.of(), false),
                rows.rows(),
                Optional.empty(),
                false)
            .run(rows, options, Listener.SILENT);
    assertThat(parts).hasValue(4);
    assertThat(spread.parameters(0)).isEqualTo(DKM.fit(rows, options).parameters(0));
  }

  @Test
  void batchesKeepTheRowsInOrderAndTheColumnsAsTheyWere() {
    DkmModel model = quick().setMaxIter(2).fit(table(50));
    Dataset<Row> rows = table(4200).coalesce(1).as("t");
    List<Row> scored =
        model
            .transform(rows)
            .select(rows.col("a"), functions.col("t.b"), functions.col("prediction"))
            .collectAsList();
    assertThat(scored)
        .extracting(row -> row.get(0))
        .isEqualTo(rows.collectAsList().stream().map(row -> row.get(0)).toList());
    Dataset<Row> twice =
        model
            .copy(ParamMap.empty())
            .setPredictionCol("again")
            .setSdCol("")
            .transform(model.transform(table(20)));
    assertThat(twice.filter("again = prediction").count()).isEqualTo(20);
    assertThat(scored.get(4199).get(2))
        .isEqualTo(
            model
                .transform(rows.filter(rows.col("a").equalTo(scored.get(4199).get(0))))
                .first()
                .getAs("prediction"));
  }
}
