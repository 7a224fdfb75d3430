package dev.dkm.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dkm.api.Option;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.files.RunLock;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
  private static final String QUICK = "--model sparse --inducing 10 --steps 30 --folds 2";
  private static final String NUMBERS =
      "x,note,y,z\n"
          + IntStream.range(0, 40)
              .mapToObj(
                  i ->
                      (i - 20) / 4.0
                          + ","
                          + (i % 2 == 0 ? "-a" : "b")
                          + ","
                          + (i * 1.5 + i % 3)
                          + ","
                          + -i / 2.0
                          + "\n")
              .collect(Collectors.joining());
  private static final List<String> LABELS =
      List.of("=SUM(A1)", "</script><b>", "say \"hi\"\nthere");

  @TempDir Path folder;
  private String out = "";
  private String err = "";

  @Test
  void forecastsPlotsAndBacktests() throws IOException {
    write(
        "t.csv",
        "shop,month,y\n"
            + IntStream.range(0, 72)
                .mapToObj(
                    i ->
                        List.of("quay", "=mall").get(i % 2)
                            + ","
                            + YearMonth.of(2020, 1).plusMonths(i / 2)
                            + ","
                            + (50 + i + i % 5)
                            + "\n")
                .collect(Collectors.joining()));
    assertThat(run("train @t.csv --target y --time-column month -o @m")).as(err).isZero();
    assertThat(out).contains("seasonal naive").doesNotContain("mean");
    assertThat(run("forecast @m --horizon 2 --plot @f.html")).as(err).isZero();
    assertThat(out.lines().map(line -> line.replaceAll(",[\\d.E]+(?=,|$)", "")))
        .containsExactly(
            "shop,month,prediction,sd,lower,upper,sd_model",
            "quay,2023-01",
            "quay,2023-02",
            "'=mall,2023-01",
            "'=mall,2023-02");
    assertThat(Files.readString(folder.resolve("f.html"))).contains("y: =mall");
    assertThat(run("forecast @m")).isEqualTo(2);
    assertThat(err).contains("--horizon");
    assertThat(run("compare @t.csv --target y --time-column month --horizon 3 --splits 2 --json"))
        .as(err)
        .isZero();
    assertThat(json().at("/models/0/bySeries/quay/rows").asInt()).isEqualTo(6);
  }

  @Test
  void trainsPredictsEvaluatesAndDescribes() throws IOException {
    write("t.csv", NUMBERS);
    assertThat(run("train @t.csv --target y --ignore z -o @m " + QUICK)).as(err).isZero();
    assertThat(out).contains("Estimated on 40 held-out rows", "Columns that matter: x");
    assertThat(err).contains("Task: regression");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("t.csv", "m");

    assertThat(run("predict @m @t.csv --interval 0.5")).isZero();
    assertThat(out.lines())
        .hasSize(41)
        .first()
        .isEqualTo("x,note,y,z,prediction,sd,lower,upper,sd_model");
    assertThat(out).contains("\n-5.0,'-a,0.0,");
    run("predict @m @t.csv --raw-cells");
    assertThat(out).contains("\n-5.0,-a,");

    run("evaluate @m @t.csv --json");
    assertThat(json().fieldNames())
        .toIterable()
        .containsExactly(
            "rows", "logLikelihood", "rmse", "mae", "coverage90", "r2", "baseline", "targets");
    run("info @m --json");
    assertThat(json().get("members").asInt()).isEqualTo(2);
    run("inspect @t.csv --target y");
    assertThat(out).containsPattern("note +2 categories").containsPattern("y +target: regression");
    run("plugins");
    assertThat(out).contains("matern52", "resnet20");
  }

  @Test
  void predictStopsOnceItsOutputIsClosed() throws IOException {
    write("t.csv", NUMBERS);
    run("train @t.csv --target y --ignore note,z -o @m " + QUICK);
    // Longer than one streamed part, and the last row would be refused if it were reached.
    String header =
        IntStream.range(0, 99).mapToObj(i -> ",c" + i).collect(Collectors.joining("", "x", "\n"));
    String rest = ",0".repeat(99) + "\n";
    write("long.csv", header + ("1" + rest).repeat(12_000) + "4..5" + rest);
    assertThat(run("predict @m @long.csv")).isEqualTo(2);

    Writer closed = Writer.nullWriter();
    closed.close();
    assertThat(run("predict @m @long.csv", closed)).isEqualTo(1);
    assertThat(err).contains("Could not write to standard output");
  }

  @Test
  void severalTargetsPrefixTheirColumns() throws IOException {
    write("t.csv", NUMBERS);
    run("train @t.csv --target y,z -o @m " + QUICK);
    run("predict @m @t.csv");
    assertThat(out).contains(",y_prediction,y_sd,y_lower,y_upper,y_sd_model,z_prediction,");
  }

  @Test
  void classifiersListTheirLikeliestLabelsAndScoreEachClass() throws IOException {
    write("t.csv", NUMBERS);
    run("train @t.csv --target note -o @m " + QUICK);
    run("predict @m @t.csv --top 5");
    assertThat(out)
        .startsWith("x,note,y,z,prediction,p_-a,p_b,top_1,top_2\n")
        .containsPattern(",('-a,b|b,'-a)\n");
    run("evaluate @m @t.csv --top 2 --json");
    assertThat(json().get("topAccuracy").asDouble()).isEqualTo(1);
    assertThat(json().at("/classes/b/count").asInt()).isEqualTo(20);
    run("evaluate @m @t.csv");
    assertThat(out).containsPattern("class +count +precision +recall\n-a +20");
    assertThat(run("predict @m @t.csv --mirror")).isEqualTo(2);
  }

  @Test
  void optionsOverrideAConfigFile() throws IOException {
    write("t.csv", NUMBERS);
    write(
        "c.json",
        "{\"target\": \"y\", \"folds\": 3, \"stack\": [\"kernel\", {\"id\": \"gram\", \"nu\":"
            + " \"inf\"}, {\"id\": \"kernel\", \"kernel\": \"erf\"}]}");
    assertThat(run("train @t.csv --config @c.json -o @m " + QUICK)).as(err).isZero();
    run("info @m --json");
    assertThat(json().get("members").asInt()).isEqualTo(2);
    assertThat(json().at("/stack/2/kernel").asText()).isEqualTo("erf");
  }

  @Test
  void comparesModelsWithStandardErrors() throws IOException {
    write("t.csv", NUMBERS);
    assertThat(run("compare @t.csv --target y --splits 2 --folds 1 --steps 10 --json"))
        .as(err)
        .isZero();
    assertThat(json().findValuesAsText("model")).containsExactly("gp", "deep-kernel", "sparse");
    assertThat(json().findValues("rmseStandardError")).allMatch(error -> error.asDouble() > 0);
  }

  @Test
  void eachOfSeveralTargetsHasItsOwnError() throws IOException {
    write("t.csv", NUMBERS);
    run("train @t.csv --target y,z -o @m " + QUICK);
    assertThat(out).contains("For y, the typical error", "For z, the typical error");
    run("evaluate @m @t.csv");
    assertThat(out).containsPattern("target +rmse.*\ny .*\nz ").doesNotContain("\nrmse");
  }

  @Test
  void cellsComeBackAsGivenUnderNamesOfTheirOwn() throws IOException {
    write(
        "t.csv",
        IntStream.range(0, 20)
            .mapToObj(i -> "10.2" + (10 + i) + ".300;" + i + ",5;a;b;" + i * i + ",5\n")
            .collect(Collectors.joining("", "part;x;prediction;input_prediction;y\n", "")));
    assertThat(run("train @t.csv --target y --ignore part --reader table -o @m " + QUICK))
        .as(err)
        .isZero();
    run("predict @m @t.csv");
    assertThat(out)
        .startsWith("part,x,input_input_prediction,input_prediction,y,prediction,")
        .contains("\n10.210.300,\"0,5\",a,b,\"0,5\",");
    assertThat(Dkm.create().load(folder.resolve("m")).info().reading().get(Option.READER))
        .contains(Spec.of("table"));
  }

  @Test
  void parquetOutputHasTheSameRowsWithTheirTypes() throws IOException {
    write("t.csv", NUMBERS);
    run("train @t.csv --target y -o @m " + QUICK);
    assertThat(run("predict @m @t.csv -o @p.parquet")).as(err).isZero();
    Table table = Dkm.create().read(folder.resolve("p.parquet")).table();
    assertThat(table.column("note").value(0)).contains("-a");
    assertThat(table.column("prediction").value(39))
        .contains(Dkm.create().load(folder.resolve("m")).predict(table).estimate(39).mean());
    assertThat(run("report @m @p.parquet -o @r.html")).as(err).isZero();
  }

  @Test
  void aTableWithNoInputGetsItsReasons() throws IOException {
    write("t.csv", "x,y\n1,1.5\n1,2.5\n1,3.5\n1,4.5\n");
    assertThat(run("inspect @t.csv --target y")).as(err).isZero();
    assertThat(run("train @t.csv --target y -o @m")).isEqualTo(2);
    assertThat(err).contains("'x' is left out: it is constant");
  }

  @Test
  void aSmallGainAndAnErrorOnFewRowsAreDoubted() throws IOException {
    write(
        "t.csv",
        IntStream.range(0, 12)
            .mapToObj(i -> i / 2.0 + "," + (i * 0.35 + i * 7 % 4) + "\n")
            .collect(Collectors.joining("", "x,y\n", "")));
    run("train @t.csv --target y -o @m");
    assertThat(out).contains("within chance", "it may well be up to");
  }

  @Test
  void anUpdateLeavesTheModelOfARunningTrainAlone() throws IOException {
    write("t.csv", NUMBERS);
    run("train @t.csv --target y -o @m " + QUICK);
    Optional<RunLock> training = TrainingAction.lock(folder.resolve("next"));
    assertThat(run("update @m @t.csv -o @next")).isEqualTo(2);
    training.ifPresent(RunLock::close);
    assertThat(run("update @m @t.csv -o @next")).as(err).isZero();
  }

  @Test
  void comparesKernelsPairByPair() throws IOException {
    write("t.csv", NUMBERS);
    assertThat(
            run(
                "compare @t.csv --target y --kernel rbf --kernel erf --model gp --splits 2 --folds"
                    + " 1 --steps 10 --json"))
        .as(err)
        .isZero();
    assertThat(json().findValuesAsText("kernel")).containsExactly("rbf", "erf");
    List<JsonNode> scores = json().findValues("logLikelihood");
    assertThat(
            json().findValues("logLikelihoodDifference").stream()
                .mapToDouble(JsonNode::asDouble)
                .sum())
        .isNegative()
        .isCloseTo(-Math.abs(scores.get(0).asDouble() - scores.get(1).asDouble()), within(1e-9));
  }

  @Test
  void gramWritesOneMatrixAsTextOrAsAnArray() throws IOException {
    write("t.csv", NUMBERS);
    run("train @t.csv --target y -o @m " + QUICK);
    assertThat(run("gram @m @t.csv --layer 1")).as(err).isZero();
    assertThat(out.lines()).hasSize(40);
    double[] text = Stream.of(out.split("[,\n]")).mapToDouble(Double::parseDouble).toArray();
    run("gram @m @t.csv --layer 1 -o @g.npy");
    double[] array = new double[40 * 40];
    ByteBuffer.wrap(Files.readAllBytes(folder.resolve("g.npy")))
        .position(128)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asDoubleBuffer()
        .get(array);
    assertThat(array).isEqualTo(text);
    assertThat(array[1]).isCloseTo(array[40], within(1e-12));
    assertThat(run("gram @m @t.csv --member 3")).isEqualTo(2);
    assertThat(err).contains("from 1 to 2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          train @t.csv --target y -o @old --kernal rbf | --kernel
          train @t.csv --target y -o @old --kernel rfb | rbf
          train @t.csv --target y -o @old --nu -1 | --nu
          train @t.csv --target y -o @old --nu 1,2,3 --layers 2 | 3 values for 2 layers
          train @t.csv --target y -o @old --model conv | does not take tables
          train @t.csv --target w -o @old | no column 'w'
          train @t.csv -o @old | --target
          train @none.csv --target y -o @old | does not exist
          train @bad.csv --target y -o @old | line 4, column 'x'
          train @t.csv --target y -o @none/m | folder does not exist
          train @t.csv --target y -o @t.csv | also an input
          train @t.csv --config @t.csv -o @old | not a JSON object
          predict @old @t.csv | not a dkm model
          predict @m @bad.csv -o @old | line 4, column 'x'
          predict @m @t.csv --interval 90 | --interval
          resume @. -o @old | no checkpoint
          plugins --plugin @t.csv | holds no plugin
          """)
  void wrongInputGetsOneLineAndStatus2AndLosesNothing(String command, String words)
      throws IOException {
    write("t.csv", NUMBERS);
    write("bad.csv", NUMBERS.replace("-4.5,-a", "4..5,-a"));
    write("old", "precious");
    run("train @t.csv --target y -o @m --steps 1 --folds 1");
    assertThat(run(command)).isEqualTo(2);
    assertThat(err.lines()).hasSize(1).first().asString().startsWith("Error: ").contains(words);
    assertThat(folder.resolve("old")).hasContent("precious");
  }

  @ParameterizedTest
  @ValueSource(strings = {"de-DE", "tr-TR"})
  void theLocaleChangesNothing(String tag) throws IOException {
    write("t.csv", NUMBERS);
    Supplier<String> session =
        () ->
            Stream.of(
                    "train @t.csv --target y --skip-lines 0 -o @m " + QUICK,
                    "predict @m @t.csv",
                    "evaluate @m @t.csv",
                    "inspect @t.csv",
                    "info @m")
                .map(command -> run(command) + out)
                .collect(Collectors.joining());
    String expected = session.get();
    Locale original = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag(tag));
    try {
      assertThat(session.get()).isEqualTo(expected).startsWith("0");
    } finally {
      Locale.setDefault(original);
    }
  }

  @Test
  void awkwardLabelsStayTextInCsvAndHtml() throws IOException {
    write(
        "t.csv",
        "x,y\n"
            + IntStream.range(0, 30)
                .mapToObj(i -> i + ",\"" + LABELS.get(i / 10).replace("\"", "\"\"") + "\"\n")
                .collect(Collectors.joining()));
    assertThat(run("train @t.csv --target y -o @m " + QUICK)).as(err).isZero();
    run("predict @m @t.csv");
    List<CSVRecord> records = CSVParser.parse(out, CSVFormat.DEFAULT).getRecords();
    assertThat(records.get(0))
        .containsExactly(
            "x",
            "y",
            "prediction",
            "p_" + LABELS.get(1),
            "p_" + LABELS.get(0),
            "p_" + LABELS.get(2));
    assertThat(records.get(1).get(2)).isEqualTo("'=SUM(A1)");
    assertThat(records.get(30).get(2)).isEqualTo(LABELS.get(2));
    assertThat(run("report @m @t.csv -o @r.html")).as(err).isZero();
    assertThat(Files.readString(folder.resolve("r.html")))
        .doesNotContain(LABELS.get(1))
        .contains("\\u003c/script>\\u003cb>")
        .hasSizeLessThan(5_000_000);
  }

  @Test
  void aNewPluginCompilesPassesItsCheckAndTrains() throws IOException {
    assertThat(run("plugin new @my-kernel")).as(err).isZero();
    Path classes = folder.resolve("my-kernel/src/main/resources");
    String api =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> entry.contains("dkm-api"))
            .findFirst()
            .orElseThrow();
    assertThat(
            tool(
                "javac",
                "-cp",
                api,
                "-d",
                classes,
                folder.resolve("my-kernel/src/main/java/mykernelplugin/MyKernelPlugin.java")))
        .isZero();
    assertThat(tool("jar", "cf", folder.resolve("k.jar"), "-C", classes, ".")).isZero();
    assertThat(run("plugin check @k.jar")).as(out).isZero();
    write("t.csv", NUMBERS);
    assertThat(run("train @t.csv --target y --kernel my-kernel --plugin @k.jar -o @m " + QUICK))
        .as(err)
        .isZero();
    assertThat(run("predict @m @t.csv --plugin @k.jar")).isZero();
    assertThat(run("predict @m @t.csv")).isEqualTo(2);
    assertThat(err).contains("'my-kernel'", "k.jar", "--plugin");
    assertThat(run("plugin new @my-kernel")).isEqualTo(2);
  }

  private static int tool(String name, Object... arguments) {
    return ToolProvider.findFirst(name)
        .orElseThrow()
        .run(
            System.out,
            System.err,
            Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
  }

  private JsonNode json() throws IOException {
    return new ObjectMapper().readTree(out);
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }

  private int run(String command) {
    return run(command, new StringWriter());
  }

  /** Runs a command in which {@code @name} is a file in the test's folder. */
  private int run(String command, Writer results) {
    StringWriter messages = new StringWriter();
    int status =
        Main.run(
            new PrintWriter(results),
            new PrintWriter(messages),
            Stream.of(command.split(" "))
                .map(
                    word ->
                        word.startsWith("@") ? folder.resolve(word.substring(1)).toString() : word)
                .toArray(String[]::new));
    out = results.toString();
    err = messages.toString();
    return status;
  }
}
