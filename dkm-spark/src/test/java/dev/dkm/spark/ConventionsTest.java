package dev.dkm.spark;

import static dev.dkm.spark.LocalSpark.assembler;
import static dev.dkm.spark.LocalSpark.frame;
import static dev.dkm.spark.LocalSpark.quick;
import static dev.dkm.spark.LocalSpark.refused;
import static dev.dkm.spark.LocalSpark.session;
import static dev.dkm.spark.LocalSpark.small;
import static dev.dkm.spark.LocalSpark.table;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.spark.internal.Host;
import java.util.List;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.attribute.AttributeGroup;
import org.apache.spark.ml.attribute.NominalAttribute;
import org.apache.spark.ml.classification.LogisticRegression;
import org.apache.spark.ml.evaluation.BinaryClassificationEvaluator;
import org.apache.spark.ml.evaluation.MulticlassClassificationEvaluator;
import org.apache.spark.ml.evaluation.RegressionEvaluator;
import org.apache.spark.ml.feature.IndexToString;
import org.apache.spark.ml.feature.StringIndexer;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.regression.LinearRegression;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The stages beside Spark's own linear models. All of it runs under Kryo. */
class ConventionsTest {
  @BeforeAll
  static void useKryo() {
    SparkSession.getDefaultSession()
        .foreach(
            session -> {
              session.stop();
              return session;
            });
    String kryo = "org.apache.spark.serializer.KryoSerializer";
    LocalSpark.builder().config("spark.serializer", kryo).getOrCreate();
    assertThat(session().sparkContext().env().serializer().getClass().getName()).isEqualTo(kryo);
  }

  @AfterAll
  static void stop() {
    session().stop();
  }

  private static Dataset<Row> labelled(String label) {
    return assembler("a", "b").transform(table(120).withColumn("label", expr(label)));
  }

  private static int width(Dataset<Row> frame, String column) {
    int width = frame.first().<Vector>getAs(column).size();
    assertThat(AttributeGroup.fromStructField(frame.schema().apply(column)).size())
        .isEqualTo(width);
    return width;
  }

  @Test
  void labelsIndexTheProbabilities() {
    Dataset<Row> gapped = labelled("case when a < -0.5 then 0d when a < 0.5 then 2d else 3d end");
    Dataset<Row> declared =
        labelled("if(a < 0, 1d, 2d)")
            .withMetadata("label", NominalAttribute.defaultAttr().withNumValues(5).toMetadata());
    for (Dataset<Row> rows : List.of(gapped, declared)) {
      Dataset<Row> ours = small(new DkmClassifier(), 30).fit(rows).transform(rows);
      Dataset<Row> theirs = new LogisticRegression().setMaxIter(1).fit(rows).transform(rows);
      for (String column : List.of("probability", "rawPrediction")) {
        assertThat(width(ours, column)).isEqualTo(width(theirs, column));
      }
      assertThat(ours.schema().apply("prediction").metadata())
          .isEqualTo(theirs.schema().apply("prediction").metadata());
      assertThat(ours.collectAsList())
          .allSatisfy(
              row ->
                  assertThat((double) row.<Vector>getAs("probability").argmax())
                      .isEqualTo(row.<Vector>getAs("rawPrediction").argmax())
                      .isEqualTo(row.<Double>getAs("prediction")));
      assertThat(new MulticlassClassificationEvaluator().setMetricName("logLoss").evaluate(ours))
          .isLessThan(0.5);
    }
  }

  @Test
  void aTextLabelIsAClassOrIsRefused() {
    DkmClassifier stage = small(new DkmClassifier(), 30);
    Dataset<Row> rows = labelled("if(a < 0, 'NA', 'EU')");
    assertThat(stage.fit(rows).transform(rows).filter("prediction = label").count())
        .isGreaterThan(110);
    refused(labelled("if(a < 0, '', 'EU')"), stage, "an empty label");
    assertThat(
            stage
                .setMaxIter(1)
                .fit(labelled("case when a < 0 then 'yes' when a < 0.5 then 'YES ' else 'no' end"))
                .model()
                .info()
                .classes())
        .containsExactly("no", "yes");
  }

  @Test
  void columnsAreAppendedAndTheEvaluatorsDefaultsWork() {
    Dataset<Row> words = labelled("if(a < 0, 'low', 'high')").withColumnRenamed("label", "word");
    Dataset<Row> rows =
        new StringIndexer().setInputCol("word").setOutputCol("label").fit(words).transform(words);
    DkmModel model = small(new DkmClassifier(), 20).fit(rows);
    Dataset<Row> scored = model.transform(rows);
    assertThat(scored.schema()).isEqualTo(model.transformSchema(rows.schema()));
    assertThat(scored.select(rows.col("a")).collectAsList())
        .isEqualTo(rows.select("a").collectAsList());
    assertThat(
            new IndexToString()
                .setInputCol("label")
                .setOutputCol("again")
                .transform(scored)
                .filter("again = word")
                .count())
        .isEqualTo(120);
    assertThat(new BinaryClassificationEvaluator().evaluate(scored)).isGreaterThan(0.98);
    Row first = scored.first();
    assertThat(1 / (1 + Math.exp(-first.<Vector>getAs("rawPrediction").apply(1))))
        .isCloseTo(first.<Vector>getAs("probability").apply(1), within(1e-12));

    Dataset<Row> stream =
        session()
            .readStream()
            .format("rate")
            .load()
            .selectExpr("timestamp", "array(value, 0) features")
            .withWatermark("timestamp", "1 minute");
    assertThat(model.transform(stream).schema().apply("timestamp").metadata().json())
        .contains("watermark");
  }

  @Test
  void paramsBehaveAsSparksDo() {
    Dataset<Row> rows = table(40).selectExpr("*", "1 one");
    DkmRegressor stage = quick().setMaxIter(2).setInputCols("A", "one", "B").setLabelCol("LABEL");
    DkmModel model = stage.fit(rows, new ParamMap().put(stage.nu().w(3.0)));
    assertThat(model.uid()).isEqualTo(stage.uid());
    assertThat(model.getOrDefault(model.getParam("nu"))).isEqualTo(3.0);
    assertThat(model.extractParamMap().get(stage.maxIter()).get()).isEqualTo(2);
    ParamMap other = new ParamMap().put(stage.predictionCol().w("guess"), stage.sdCol().w(""));
    assertThat(model.transform(rows, other).columns())
        .containsExactly("a", "b", "kind", "label", "one", "guess");
    assertThatThrownBy(() -> model.transform(rows.selectExpr("*", "1 SD")))
        .hasMessageContaining("already has a column 'sd'");

    List<Row> expected = model.transform(rows).select("prediction").collectAsList();
    Dataset<Row> renamed = rows.selectExpr("a `p.q`", "one r", "b s");
    assertThat(
            model
                .setInputCols("p.q", "r", "s")
                .transform(renamed)
                .select("prediction")
                .collectAsList())
        .isEqualTo(expected);
    assertThatThrownBy(() -> model.setInputCols("r").transform(renamed))
        .hasMessageContaining("trained on 3");
  }

  @Test
  void weightsPullAsTheyDoInLinearRegression() {
    Dataset<Row> rows =
        assembler("a")
            .transform(
                frame(
                    "a double, w double, label double",
                    150,
                    (i, random) ->
                        new Object[] {
                          i / 3 / 25.0,
                          new double[] {0, 1, 4}[i % 3],
                          i / 3 / 25.0 + new double[] {99, 0, 1}[i % 3]
                        }));
    DkmRegressor stage = small(new DkmRegressor(), 30).setWeightCol("W");
    Dataset<Row> theirs =
        new LinearRegression().setWeightCol("w").setPredictionCol("line").fit(rows).transform(rows);
    assertThat(
            new RegressionEvaluator()
                .setLabelCol("line")
                .evaluate(stage.fit(rows).transform(theirs.drop("w"))))
        .isLessThan(0.08);
    refused(rows.withColumn("w", expr("w - 2")), stage, "is not a weight");
    refused(rows.withColumn("w", expr("nullif(w, 1)")), stage, "Column 'w' holds a null");
  }

  @Test
  void heldOutRowsCalibrateTheIntervals() {
    Dataset<Row> rows = table(3000);
    // So few steps leave the learned noise far too large.
    DkmRegressor stage = quick().setMaxIter(4).setBatchSize(3000);
    String covered = "abs(label - prediction) < 0.6745 * sd";
    DkmModel model = stage.fit(rows);
    assertThat(model.model().info().validation().orElseThrow().rows()).isEqualTo(300);
    assertThat(model.transform(rows).filter(covered).count() / 3000.0).isBetween(0.42, 0.65);
    DkmModel plain = stage.setOptions(Options.DEFAULTS.with(Option.CALIBRATION, 0.0)).fit(rows);
    assertThat(plain.transform(rows).filter(covered).count() / 3000.0).isGreaterThan(0.8);
  }

  @Test
  void aLikelihoodWithASideColumnAndAKernelOnColumnsTrain() {
    Dataset<Row> rows = table(100).selectExpr("a", "least(label, 1) label", "label > 1 cut");
    Options options =
        Host.options(
            "{\"likelihood\": \"censored-gaussian\", \"censoredColumn\": \"cut\", \"kernel\":"
                + " \"rbf[a]\"}",
            "");
    DkmModel model =
        new DkmRegressor().setInputCols("a").setMaxIter(2).setOptions(options).fit(rows);
    assertThat(model.model().info().likelihood().id()).isEqualTo("censored-gaussian");
    assertThat(model.transform(rows.select("a")).filter("sd > 0").count()).isEqualTo(100);
  }

  @Test
  void theFirstReleasesPipelinesLoadAndKeepTheirColumns() {
    String folder = "src/test/resources/v1/";
    Dataset<Row> rows = table(60).selectExpr("9 * a x1", "b x2", "if(a < 0, 1d, 2d) label");
    Dataset<Row> scored = PipelineModel.load(folder + "classifier").transform(rows);
    assertThat(scored.columns())
        .containsExactly("x1", "x2", "label", "raw", "features", "prediction", "probability");
    assertThat(new MulticlassClassificationEvaluator().setMetricName("logLoss").evaluate(scored))
        .isLessThan(0.3);
    Row first = PipelineModel.load(folder + "regressor").transform(table(60)).first();
    assertThat(first.<Double>getAs("prediction")).isCloseTo(1.6487397053453632, within(1e-6));
    assertThat(first.<Double>getAs("sd")).isCloseTo(0.29160558060569386, within(1e-6));
  }
}
