package dev.dkm.spark;

import static dev.dkm.spark.LocalSpark.assembler;
import static dev.dkm.spark.LocalSpark.frame;
import static dev.dkm.spark.LocalSpark.pipeline;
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
import dev.dkm.api.Task;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Shape;
import dev.dkm.conv.ConvPlugin;
import dev.dkm.core.Dkm;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.ml.evaluation.RegressionEvaluator;
import org.apache.spark.ml.feature.HashingTF;
import org.apache.spark.ml.feature.StandardScaler;
import org.apache.spark.ml.image.ImageSchema;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;

/** What the stages read of a DataFrame. */
class InputsTest {
  private static ShuffledRows.Survey survey(Dataset<Row> frame, DkmEstimator<?> stage) {
    Options options = Options.DEFAULTS.with(Option.TASK, Task.REGRESSION);
    Layout layout = stage.layout(frame.schema(), options);
    try (ShuffledRows rows = new ShuffledRows(frame, layout, options, false)) {
      return rows.survey();
    }
  }

  private static List<String> cells(dev.dkm.api.data.Dataset data, String name) {
    return IntStream.range(0, data.rows()).mapToObj(((Table) data).column(name)::text).toList();
  }

  @Test
  void aModelReadsTheScaledVectorAndNotTheColumnsThatAreNamedLikeItsEntries() {
    Dataset<Row> rows =
        table(150).filter("kind = 'down'").selectExpr("50 + 9 * a as x1", "b as x2", "label");
    var fitted =
        pipeline(
                assembler("x1", "x2").setOutputCol("raw"),
                new StandardScaler().setWithMean(true).setInputCol("raw").setOutputCol("features"),
                small(new DkmRegressor(), 30))
            .fit(rows);
    assertThat(new RegressionEvaluator().evaluate(fitted.transform(rows))).isLessThan(0.1);
    assertThatThrownBy(() -> fitted.stages()[2].transform(rows))
        .hasMessageContaining("no column 'features'");
  }

  @Test
  void theSampleIsFairAmongDuplicatesAndHasARareFlag() {
    Dataset<Row> rows =
        session()
            .range(60_000)
            .selectExpr("id % 2 a", "id div 2 % 2 b", "id div 4 % 2 c", "int(id = 77) flag", "id")
            .withColumn("label", expr("if(id = 5, -999, a + 2 * b + 4 * c)"));
    ShuffledRows.Survey survey =
        survey(rows, new DkmRegressor().setInputCols("a", "b", "c", "flag"));
    assertThat(survey.training() + survey.heldOut().orElseThrow().rows())
        .as("without the mark of a gap")
        .isEqualTo(59_999);
    var sample = survey.sample();
    assertThat(
            cells(sample, "label").stream()
                .collect(Collectors.groupingBy(label -> label, Collectors.counting()))
                .values())
        .hasSize(8)
        .allSatisfy(count -> assertThat(count).isCloseTo(2500L, within(200L)));
    assertThat(cells(sample, "flag")).containsOnlyOnce("1");
    assertThat(cells(sample, "flag").indexOf("1"))
        .as("beyond the random rows")
        .isGreaterThan(19_999);
  }

  @Test
  void everyWordOfAWideSparseVectorIsKept() {
    Dataset<Row> rows =
        new HashingTF()
            .setInputCol("words")
            .setOutputCol("features")
            .transform(
                session()
                    .range(1100)
                    .selectExpr("array(concat('w', id % 100)) words", "double(id % 100) label"));
    DkmModel model = small(new DkmRegressor(), 2).fit(rows);
    assertThat(model.model().info().inputs())
        .containsExactlyInAnyOrderElementsOf(
            rows.collectAsList().stream()
                .map(row -> "x" + (row.<Vector>getAs("features").toSparse().indices()[0] + 1))
                .collect(Collectors.toSet()))
        .hasSize(100);
    assertThat(model.transform(rows).filter("sd > 0").count()).isEqualTo(1100);
  }

  @Test
  void aVectorHasTheWidthOfTrainingWithOrWithoutItsMetadata() {
    Dataset<Row> rows =
        assembler("a", "one", "b", "two")
            .transform(table(40).selectExpr("*", "1.0d one", "2.0d two"));
    DkmModel fitted = small(new DkmRegressor(), 2).fit(rows);
    Table table =
        Table.of(
            Column.of("a", 1, 2, 3, 4), Column.of("b", 3, 1, 4, 1), Column.of("y", 5, 9, 2, 6));
    DkmModel local =
        DkmModel.of(Dkm.create().fit(table, Options.target("y").with(Option.STEPS, 2)));
    for (DkmModel model : List.of(fitted, DkmModel.of(fitted.model()))) {
      assertThat(
              model
                  .transform(rows.selectExpr("array(a, one, b, two) features"))
                  .select("prediction")
                  .collectAsList())
          .isEqualTo(fitted.transform(rows).select("prediction").collectAsList());
      assertThatThrownBy(() -> model.transform(assembler("a", "b").transform(table(5))))
          .hasMessageContaining("a row of 2 values; give every row 4");
    }
    assertThatThrownBy(
            () -> local.transform(rows.selectExpr("array(a, b, one) features")).collect())
        .hasStackTraceContaining("a row of 3 values; give every row 2");
  }

  @Test
  void theOrderOfRowsDependsOnNeitherPartitionsNorThePlaceOfANull() {
    Dataset<Row> rows =
        frame(
            "a double, b double, label double",
            60,
            (i, random) -> new Object[] {i % 2 == 0 ? null : 1.0, i % 2 == 0 ? 1.0 : null, 1.0});
    for (boolean packed : List.of(false, true)) {
      DkmRegressor stage = new DkmRegressor().setHandleInvalid("keep");
      List<List<String>> orders = new ArrayList<>();
      for (Dataset<Row> given : List.of(rows.orderBy("a"), rows.orderBy("b").repartition(5))) {
        orders.add(
            packed
                ? cells(
                    survey(given.selectExpr("array(a, b) features", "label"), stage).sample(), "x1")
                : cells(survey(given, stage.setInputCols("a", "b")).sample(), "a"));
      }
      assertThat(orders.get(0)).isEqualTo(orders.get(1)).contains("", "1");
    }
  }

  @Test
  void aPileOfEqualRowsIsSpreadAmongTheOthers() {
    Dataset<Row> rows =
        session()
            .range(15_000)
            .selectExpr("if(id < 1200, 0, id) a", "sin(if(id < 1200, 0, id)) label");
    List<String> sample = cells(survey(rows, new DkmRegressor().setInputCols("a")).sample(), "a");
    assertThat(sample.subList(0, 1000).stream().filter("0"::equals).count()).isBetween(50L, 130L);
  }

  @Test
  void copiesOfARowAreHeldOutTogether() {
    Dataset<Row> rows = table(300).crossJoin(session().range(4));
    ShuffledRows.Survey survey = survey(rows, quick());
    Set<String> held = Set.copyOf(cells(survey.heldOut().orElseThrow(), "a"));
    assertThat(held).hasSize(30);
    assertThat(cells(survey.sample(), "a").subList(0, survey.training()))
        .doesNotContainAnyElementsOf(held);
  }

  @Test
  void greyAndColourImagesMixAndAreReadRedFirst() {
    List<Row> pictures = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      byte[] pixels = new byte[i % 2 == 0 ? 16 : 48];
      for (int at = 0; at < pixels.length; at++) {
        pixels[at] = (byte) (i * 9 + at);
      }
      int channels = pixels.length / 16;
      pictures.add(RowFactory.create(RowFactory.create("p" + i, 4, 4, channels, 16, pixels)));
    }
    Dataset<Row> rows =
        session()
            .createDataFrame(pictures, ImageSchema.imageSchema())
            .withColumn("y", expr("if(image.nChannels = 1, 'NA', 'colour')"));
    Images two =
        (Images)
            new ImageInputs(rows.schema().apply("image"), List.of(4, 4, 3), true)
                .read(pictures.subList(0, 2), List.of());
    assertThat(two.get(0).pixels()).startsWith(0, 0, 0, 1, 1, 1);
    assertThat(two.get(1).pixels()).startsWith(11, 10, 9, 14, 13, 12);

    Row clear =
        RowFactory.create(
            RowFactory.create("p", 1, 2, 4, 24, new byte[] {9, 9, 9, 0, 1, 2, 3, -1}));
    assertThat(
            ((Images)
                    new ImageInputs(rows.schema().apply("image"), List.of(2, 1, 3), true)
                        .read(List.of(clear), List.of()))
                .get(0)
                .pixels())
        .containsExactly(-1, -1, -1, 3, 2, 1);
    DkmModel model =
        new DkmClassifier()
            .setFeaturesCol("image")
            .setLabelCol("y")
            .setMaxIter(2)
            .setOptions(Options.DEFAULTS.with(ConvPlugin.WIDTHS, List.of(4)))
            .fit(rows);
    assertThat(model.model().info().imageShape()).contains(Shape.image(4, 4, 3));
    assertThat(model.transform(rows).filter("prediction in ('NA', 'colour')").count())
        .isEqualTo(20);
  }

  @Test
  void badFramesGetClearErrorsAndLeaveNothingCached() {
    refused(
        table(40).withColumn("b", expr("if(a > 1, null, b)")), quick(), "Column 'b' holds a null");
    refused(
        table(40).withColumn("label", expr("if(a > 1, null, label)")),
        quick().setHandleInvalid("keep"),
        "Column 'label' holds a null");
    refused(
        table(40).withColumn("b", expr("array(b)")),
        quick(),
        "Column 'b' has the type array<double>");
    refused(table(40), quick().setLabelCol("kind"), "use DkmClassifier");
    refused(table(40), quick().setInputCols("a", "LABEL"), "among the inputCols");
    refused(table(40), new DkmRegressor(), "no column 'features'");
    refused(table(40), new DkmRegressor().setFeaturesCol("a"), "cast it to a vector");
    refused(table(0), quick(), "has 0 rows");
    refused(
        table(40),
        quick().setOptions(Options.DEFAULTS.with(Option.FOLDS, 5)),
        "'folds' does not apply on Spark");
    // Only sharding meets this label, since the sample leaves its row out.
    refused(
        table(40).withColumn("label", expr("if(a > 1, -999, label)")),
        quick()
            .setOptions(
                Options.DEFAULTS
                    .with(Option.MISSING, List.of("-999"))
                    .with(Option.SKIP_RULES, List.of("marks"))),
        "labels that are read as gaps");
  }

  @Test
  void aSlipAndTheMarksOfGapsAreLeftOutAsOnOneMachine() {
    Dataset<Row> clean = table(100);
    Dataset<Row> rows =
        clean
            .union(clean.limit(1).withColumn("label", expr("1e6d")))
            .union(clean.limit(3).withColumn("label", expr("-999d")));
    assertThat(quick().setMaxIter(2).fit(rows).model().info().provenance())
        .containsEntry("rows", "100");
  }

  @Test
  void subtotalsAreLeftOut() {
    Dataset<Row> rows =
        frame(
            "a double, label double",
            28,
            (i, random) ->
                new Object[] {
                  i % 7 == 6 ? 6.0 * i - 21 : i, i % 7 == 6 ? 18.0 * i - 57 : 3.0 * i + 1
                });
    assertThat(survey(rows, new DkmRegressor().setInputCols("a")).training()).isEqualTo(24);
  }

  @Test
  void aRepeatedIdGroupsTheRows() {
    Dataset<Row> rows =
        frame(
            "user_id string, a double, label double",
            600,
            (i, random) ->
                new Object[] {
                  "u" + i / 4,
                  random.nextGaussian(),
                  KeyedRandom.of(i / 4, "").nextGaussian() + 0.1 * random.nextGaussian()
                });
    DkmModel model = small(new DkmRegressor(), 3).setInputCols("user_id", "a").fit(rows);
    assertThat(model.model().info().inputs()).containsExactly("a");
    assertThat(model.model().info().validation().orElseThrow().get("rmse"))
        .as("for new groups")
        .isGreaterThan(0.7);
    assertThat(model.transform(rows).filter("abs(label - prediction) < 0.3").count())
        .as("for known ones")
        .isGreaterThan(480);
  }

  @Test
  void gapsAreFilledOnRequest() {
    Dataset<Row> rows = table(40).withColumn("b", expr("if(a > 1, null, b)"));
    DkmModel model = quick().setMaxIter(2).setHandleInvalid("keep").fit(rows);
    assertThat(model.transform(rows).filter("b is null and sd > 0").count())
        .isEqualTo(rows.filter("b is null").count())
        .isPositive();
  }

  @Test
  void aSlipIsFoundInAnyOfManyPartsAndTheIdsCloseUp() {
    Dataset<Row> rows =
        session()
            .range(1200)
            .selectExpr(
                "id % 50 / 10 a",
                "if(id in (7, 1111), 1e6, 10 + id % 50 / 10 + sin(id) / 10) label", "id");
    Layout layout = new DkmRegressor().setInputCols("a").layout(rows.schema(), Options.DEFAULTS);
    try (KeyedRows keyed =
        KeyedRows.of(rows.withColumn("id", expr("id * " + Census.KEYS / 1200)))) {
      List<Long> slips =
          new Screening(layout, Options.DEFAULTS)
              .inParts(keyed, Sweep.of(keyed, layout, false), 12);
      assertThat(slips).containsExactly(7 * (Census.KEYS / 1200), 1111 * (Census.KEYS / 1200));
      assertThat(keyed.without(slips).fetch(List.of(new KeyedRows.Span(0, 1198))))
          .extracting(row -> row.get(1))
          .isEqualTo(
              rows.filter("label < 1e6").collectAsList().stream().map(row -> row.get(1)).toList());
    }
  }
}
