package dev.dkm.cli;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Scores;
import dev.dkm.api.data.Dataset;
import dev.dkm.core.Dkm;
import dev.dkm.data.DemoData;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
    name = "demo",
    description = "Trains on the bundled data, and shows a DKM beside a plain GP.")
final class Demo extends Action {
  private static final int HELD_OUT_EVERY = 5;

  @Override
  void run(Dkm dkm, Console console) {
    Options concrete = Options.target("strength");
    out().println("Concrete strength in MPa: 824 mixes to train on, and 206 held out.");
    show(
        dkm,
        console,
        DemoData.concrete(),
        List.of("rmse", "logLikelihood", "coverage90"),
        concrete.with(Option.MODEL, "gp").with(Option.INDUCING, 64).with(Option.STEPS, 300),
        concrete.with(Option.MODEL, "sparse").with(Option.INDUCING, 64).with(Option.STEPS, 300));
    out().println();
    out().println("Handwritten digits of 8x8 pixels: 1,437 to train on, and 360 held out.");
    show(
        dkm,
        console,
        DemoData.digits(),
        List.of("accuracy", "logLikelihood"),
        Options.DEFAULTS.with(Option.MODEL, "gp").with(Option.BATCH, 128),
        // One member, where the default's three would take most of a minute.
        Options.DEFAULTS.with(Option.CALIBRATION, 0.1));
    out().println();
    out().println("For your own data: dkm train data.csv --target COLUMN -o model.dkm");
    out().flush();
  }

  private void show(
      Dkm dkm, Console console, Dataset data, List<String> metrics, Options gp, Options deep) {
    out().flush();
    Dataset train =
        data.select(
            IntStream.range(0, data.rows()).filter(row -> row % HELD_OUT_EVERY != 0).toArray());
    Dataset test =
        data.select(
            IntStream.range(0, data.rows()).filter(row -> row % HELD_OUT_EVERY == 0).toArray());
    Listener progress =
        new Listener() {
          @Override
          public void progress(Progress step) {
            console.progress(step);
          }
        };
    List<List<String>> table =
        new ArrayList<>(List.of(Stream.concat(Stream.of(""), metrics.stream()).toList()));
    for (Options options : List.of(gp, deep)) {
      Scores scores = dkm.fit(train, options, progress).evaluate(test);
      table.add(
          Stream.concat(
                  Stream.of(table.size() == 1 ? "GP" : "DKM"),
                  metrics.stream().map(metric -> Summary.number(scores.get(metric))))
              .toList());
    }
    console.close();
    Summary.print(out(), table);
  }
}
