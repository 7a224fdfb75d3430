package dev.dkm.core.internal.preprocess;

import static dev.dkm.samples.Samples.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.DataKind;
import dev.dkm.api.spi.input.Encoding;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.SavedState;
import dev.dkm.core.Dkm;
import dev.dkm.network.output.Output;
import dev.dkm.samples.Samples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kinds of column and of data set that a plugin brings. */
class KindsTest {
  private static final Options QUICK =
      Options.target("y")
          .with(Option.MODEL, "full-rank")
          .with(Option.STEPS, 20)
          .with(Option.FOLDS, 1);
  private static final Dkm DKM =
      Dkm.builder()
          .plugin(
              Samples.plugin(
                  extensions -> {
                    extensions.add(
                        ColumnKind.class, "duration", "", settings -> new Durations("", 1));
                    extensions.add(DataKind.class, "sets", "", settings -> new SetKind());
                  }))
          .build();

  /** Cells such as PT90S, scaled by the longest in training. */
  private record Durations(String name, double longest) implements ColumnKind, InputColumn {
    @Override
    public int suitability(ColumnText cells) {
      return cells.labels().allMatch(cell -> cell.startsWith("PT")) ? 15 : 0;
    }

    @Override
    public Verdict fit(ColumnText cells, Request request) {
      return Verdict.of(
          new Durations(cells.name(), Arrays.stream(seconds(cells)).max().orElseThrow()),
          "a duration");
    }

    @Override
    public InputColumn restore(String column, SavedState state) {
      return new Durations(column, state.numbers("longest").get(0));
    }

    @Override
    public SavedState state() {
      return SavedState.EMPTY.withNumbers("longest", List.of(longest));
    }

    @Override
    public List<Feature> features() {
      return List.of(Feature.of(Feature.Role.NUMBER, name));
    }

    @Override
    public BitSet encode(ColumnText cells, Output features, Listener listener) {
      double[] seconds = seconds(cells);
      IntStream.range(0, seconds.length)
          .forEach(row -> features.set(row, 0, seconds[row] / longest));
      return new BitSet();
    }

    private static double[] seconds(ColumnText cells) {
      return cells.read(cell -> Duration.parse(cell).toSeconds(), "a duration", false);
    }
  }

  /** Sets of numbers, whose target is their sum. */
  private record NumberSets(List<List<Integer>> sets) implements Dataset {
    @Override
    public int rows() {
      return sets.size();
    }

    @Override
    public Dataset select(int... rows) {
      return new NumberSets(IntStream.of(rows).mapToObj(sets::get).toList());
    }

    @Override
    public Table table() {
      return Table.of(
          Column.of(
              "y",
              sets.stream().mapToDouble(set -> set.stream().mapToInt(n -> n).sum()).toArray()));
    }

    @Override
    public String noun() {
      return "sets";
    }
  }

  private static final class SetKind implements DataKind, Encoding {
    @Override
    public boolean takes(Dataset data, Options options) {
      return takes(data);
    }

    @Override
    public boolean takes(Dataset data) {
      return data instanceof NumberSets;
    }

    @Override
    public Encoding fit(Dataset data, Options options, int edition) {
      return this;
    }

    @Override
    public Encoding restore(SavedState state, int edition) {
      return this;
    }

    @Override
    public String noun() {
      return "sets";
    }

    @Override
    public Optional<Shape> shape() {
      return Optional.of(Shape.row(6));
    }

    @Override
    public Features features(Dataset data, Listener listener) {
      return (row, into) ->
          IntStream.range(0, 6)
              .forEach(n -> into[n] = ((NumberSets) data).sets.get(row).contains(n) ? 1 : 0);
    }
  }

  @Test
  void aColumnIsDetectedEncodedAndSaved() throws IOException {
    Table data =
        Table.of(
            Column.of(
                "wait",
                IntStream.range(0, 60).mapToObj(i -> "PT" + 10 * i + "S").toArray(String[]::new)),
            Column.of("y", IntStream.range(0, 60).mapToDouble(i -> i / 2.0).toArray()));
    assertThat(DKM.inspect(data, QUICK)).containsEntry("wait", "a duration");
    byte[] file = Samples.bytes(DKM.fit(data, QUICK));
    Model model = DKM.load(new ByteArrayInputStream(file));
    Table row = Table.of(Column.of("wait", "PT5M5S"));
    assertThat(model.predict(row).estimate(0).mean()).isCloseTo(15.25, within(0.1));
    assertThat(model.explain(row).get(0).effects().columns()).isEqualTo(1);
    assertRefused(
        () -> Dkm.create().load(new ByteArrayInputStream(file)),
        "ColumnKind 'duration'",
        "--plugin");
    assertRefused(
        () -> model.suggest(Options.DEFAULTS.with(Option.MAXIMISE, true)),
        "'wait'",
        "--candidates");
  }

  @Test
  void aRunResumesWithoutAKindThatWasAddedSince(@TempDir Path folder) {
    Table data =
        Samples.wave(40, 1)
            .with(
                Column.of(
                    "wait",
                    IntStream.range(0, 40)
                        .mapToObj(i -> "PT" + i % 3 + "S")
                        .toArray(String[]::new)));
    Dkm plain = Dkm.create();
    assertThatThrownBy(
            () ->
                plain.fit(
                    data, QUICK.with(Option.CHECKPOINT, folder.toString()), Samples.stopAt(5)))
        .isInstanceOf(CancellationException.class);
    assertThat(Samples.bytes(DKM.resume(folder, data, Listener.SILENT)))
        .isEqualTo(Samples.bytes(plain.fit(data, QUICK)));
  }

  @Test
  void aDataSetOfAPluginsOwnClassTrainsAndIsSaved() throws IOException {
    Dataset all =
        new NumberSets(
            IntStream.range(0, 64)
                .mapToObj(
                    bits ->
                        IntStream.range(0, 6).filter(n -> (bits >> n & 1) == 1).boxed().toList())
                .toList());
    Model model =
        DKM.load(
            new ByteArrayInputStream(
                Samples.bytes(
                    DKM.fit(
                        all.select(IntStream.range(0, 64).filter(i -> i != 22).toArray()),
                        QUICK))));
    assertThat(model.predict(all.select(22)).estimate(0).mean()).isCloseTo(1 + 2 + 4, within(0.2));
    assertRefused(() -> model.predict(Samples.wave(2, 1)), "takes sets, not a table");
    assertRefused(() -> Dkm.create().fit(all, QUICK), "No plugin takes sets");
  }
}
