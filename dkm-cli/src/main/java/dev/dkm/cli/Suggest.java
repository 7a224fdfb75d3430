package dev.dkm.cli;

import dev.dkm.advice.AdvicePlugin;
import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Option;
import dev.dkm.api.OptionTopic;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Suggestions;
import dev.dkm.api.Task;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "suggest", description = "Writes the rows to measure next.")
final class Suggest extends Action {

  /** Those that the report shares. */
  static final List<Option<?>> OPTIONS =
      List.of(
          AdvicePlugin.GOALS,
          AdvicePlugin.SUBJECT_TO,
          Option.COUNT,
          Option.CANDIDATES,
          Option.BOUNDS,
          AdvicePlugin.PENDING,
          Option.SEED);

  @CommandLine.Parameters(
      paramLabel = "MODEL",
      arity = "0..1",
      description = "A model that dkm train saved; none with --start.")
  @Nullable Path file;

  @CommandLine.Mixin RowsOutput output;

  @Override
  List<Option<?>> own() {
    return Stream.concat(
            Stream.of(
                Option.MAXIMISE,
                Option.MINIMISE,
                Option.EXPLORE,
                Option.TARGET,
                AdvicePlugin.START),
            OPTIONS.stream())
        .toList();
  }

  @Override
  List<OptionTopic> topics() {
    return List.of(OptionTopic.READING);
  }

  @Override
  void run(Dkm dkm, Console console) throws IOException {
    Path path = file;
    if ((path == null) != options().hasAny(AdvicePlugin.START)) {
      throw new InputException(
          "Give either a MODEL, or --start N with --bounds for a first design.");
    }
    if (path == null) {
      if (options().hasAny(Option.CANDIDATES, AdvicePlugin.PENDING)) {
        throw new InputException(
            "A first design comes from --bounds alone; drop --candidates and --pending.");
      }
      Table design = dkm.design(options());
      output.write(this, parts -> parts.accept(design), part -> List.of());
      return;
    }
    Model model = dkm.load(path);
    Options options = optionsFor(model);
    Suggestions next = ask(dkm, model, options, console);
    output.write(
        this,
        parts -> parts.accept(next.rows()),
        part -> columns(model.info(), next, options),
        path);
  }

  /** Reads the files that the options name. */
  static Suggestions ask(Dkm dkm, Model model, Options options, Listener listener) {
    Function<Option<String>, Optional<Dataset>> read =
        option -> options.get(option).map(path -> dkm.read(Path.of(path), options, listener));
    Suggestions next =
        model.suggest(read.apply(Option.CANDIDATES), read.apply(AdvicePlugin.PENDING), options);
    next.notes().forEach(listener::note);
    if (next.rows().rows() < options.get(Option.COUNT).orElse(1)) {
      listener.warning(
          "Only " + next.rows().rows() + " rows differ from each other and from those measured.");
    }
    return next;
  }

  /** The target that {@code --target} picks among several also has columns without its name. */
  static List<Column> columns(ModelInfo info, Suggestions next, Options options) {
    Predictions predictions = next.predictions();
    int rows = next.rows().rows();
    List<Column> columns = new ArrayList<>();
    BiConsumer<Integer, UnaryOperator<String>> add =
        (target, names) -> {
          boolean classes = info.task() == Task.CLASSIFICATION;
          columns.add(
              classes
                  ? RowsOutput.labels("prediction", rows, predictions::label)
                  : RowsOutput.numbers(
                      names.apply("prediction"),
                      rows,
                      row -> predictions.estimate(row, target).mean()));
          columns.add(
              RowsOutput.numbers(
                  names.apply("sd"),
                  rows,
                  row -> classes ? Double.NaN : predictions.estimate(row, target).sd()));
        };
    if (info.targets().size() > 1 && !options.hasAny(AdvicePlugin.GOALS)) {
      add.accept(
          info.targets().indexOf(options.get(Option.TARGET).orElseThrow().get(0)), name -> name);
    }
    IntStream.range(0, info.targets().size())
        .forEach(target -> add.accept(target, name -> RowsOutput.forTarget(info, target, name)));
    if (!next.chances().isEmpty()) {
      columns.add(RowsOutput.numbers("chance", rows, next.chances()::get));
    }
    columns.add(RowsOutput.numbers("score", rows, next.scores()::get));
    return columns;
  }
}
