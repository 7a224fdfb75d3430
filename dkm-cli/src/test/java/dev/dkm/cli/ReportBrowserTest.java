package dev.dkm.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dkm.advice.AdvicePlugin;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import dev.dkm.data.DemoData;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Opens reports in headless Chromium, which .ci/run installs. Elsewhere the test is skipped without
 * it.
 */
class ReportBrowserTest {
  private static final Path CHROMIUM = Path.of("/usr/bin/chromium");
  private static final String LABEL = "<img src=x onerror=alert(1)>";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"regression", "classification", "images", "series"})
  void drawsEveryChartWithNoConsoleMessage(String kind) throws IOException, InterruptedException {
    assumeTrue(Files.isExecutable(CHROMIUM) || Boolean.getBoolean("requireBrowser"));
    Dataset data =
        kind.equals("images")
            ? DemoData.digits().select(IntStream.range(0, 80).toArray())
            : Table.of(
                Column.of(LABEL, IntStream.range(0, 40).asDoubleStream().toArray()),
                Column.of(
                    "y",
                    IntStream.range(0, 40)
                        .mapToObj(
                            i ->
                                !kind.equals("classification")
                                    ? "" + Math.sqrt(i)
                                    : i < 20 ? LABEL : "b")
                        .toArray(String[]::new)));
    Options options = Options.target("y").with(Option.STEPS, 5).with(Option.FOLDS, 1);
    Model model =
        Dkm.create()
            .fit(data, kind.equals("series") ? options.with(Option.TIME_COLUMN, LABEL) : options);
    ReportData numbers =
        new ReportData(
            model,
            data,
            true,
            kind.equals("classification")
                ? Options.DEFAULTS.with(Option.COSTS, List.of("b=4"))
                : Options.DEFAULTS,
            Listener.SILENT);
    Map<String, Object> contents = numbers.all("Title");
    if (data instanceof Images images) {
      contents.put(
          "galleries", new Galleries(model).all(images, numbers.predictions, Optional.of(images)));
    }
    if (kind.equals("regression")) {
      Options goal = Options.DEFAULTS.with(AdvicePlugin.GOALS, List.of("y=max"));
      contents.put("tradeOff", new TradeOffPlot(model, data, goal, model.suggest(goal)).all());
    }
    Path page = Files.writeString(folder.resolve("r.html"), Report.page(contents));

    Path log = folder.resolve("log");
    // The sandbox cannot start as root, and the page is our own.
    Process browser =
        new ProcessBuilder(
                CHROMIUM.toString(),
                "--headless",
                "--no-sandbox",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + folder.resolve("profile"),
                "--enable-logging=stderr",
                "--dump-dom",
                page.toUri().toString())
            .redirectError(log.toFile())
            .start();
    String dom =
        new String(browser.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
            .replaceAll("(?s)<script.*?</script>", "");
    assertThat(browser.waitFor()).isZero();
    // The page's security policy turns any request into a console message.
    assertThat(Files.readString(log)).doesNotContain(":CONSOLE");
    assertThat(dom)
        .contains(
            kind.equals("series") ? "History and forecast" : "What each layer learned",
            "Where the model came from")
        .doesNotContain("<img src=\"x\"");
    assertThat(dom.split("<canvas").length)
        .isGreaterThan(5)
        .isEqualTo(dom.split("class=\"chart\"").length);
  }
}
