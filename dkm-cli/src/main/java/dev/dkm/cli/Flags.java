package dev.dkm.cli;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.core.Dkm;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The flags that set an {@link Option}, as tables of flag, label and help. The library checks their
 * values. A label with a comma takes a list, and a dash marks a switch.
 */
final class Flags {
  static final String READING =
      """
      --config FILE.json Options as JSON, layer stacks included; flags override it.
      --split NAME Of a folder with both: train or test.
      --delimiter C A table's separator: one character, or tab.
      --decimal MARK A table's decimal mark: point or comma.
      --encoding NAME A table's character set.
      --header - Whether the first row names the columns.
      --skip-lines N Lines above the table.
      --date-order ORDER How to read 01/02/2024: dmy or mdy.
      """;
  static final String COLUMNS =
      """
      --target A,B The columns to predict, by name or, with no header, by number.
      --ignore A,B Columns to leave out.
      --categorical A,B Columns to read as categories.
      --numeric A,B Columns to read as numbers.
      --task TASK regression or classification; inferred by default.
      --log-target - Model the logarithm of a positive target.
      --noise-column NAME The column with each measurement's known standard deviation.
      --group NAME Keep rows with equal values of this column in one fold.
      --image-size W,H The size to which image files are converted.
      --limit ROWS Use at most this many rows.
      """;
  static final String TRAINING =
      """
      --kernel ID See dkm plugins. Sums and products are written rbf*linear+erf.
      --likelihood ID gaussian, student-t, poisson, bernoulli or softmax.
      --layers L The number of learned Gram matrices.
      --nu V,V The pull towards each layer's kernel: 0 to inf, one value or one for each layer.
      --inducing M The number of inducing points.
      --selector ID How they start: random, kmeans or greedy-variance.
      --folds K Members of the calibrated ensemble; 1 is a single model on all rows.
      --preset NAME An architecture with its recipe: compact or resnet20.
      --scale S Multiplies the preset's inducing counts.
      --flip - Mirror images in training; on for colour, and off for grey.
      --crop PIXELS The most by which training shifts an image.
      --zca - Whiten images.
      --stochastic - Stochastic kernel regularisation.
      --taylor - The Taylor approximation of the KL term.
      --optimiser ID adam, muon or lbfgs.
      --rate R The base learning rate.
      --epochs E Passes over the data.
      --steps N Steps for each model; overrides --epochs.
      --batch B Rows in each step.
      --seed N The seed of all randomness.
      """;
  static final String ONE_MODEL =
      """
      --model NAME auto, gp, deep-kernel, exact, sparse or conv.
      --checkpoint DIR Where to keep checkpoints. Default: beside the model, after a minute.
      --checkpoint-every STEPS Default: about once a minute.
      """;

  private Flags() {}

  static void addTo(CommandSpec command) {
    for (String[] flag : of(command)) {
      OptionSpec.Builder option = OptionSpec.builder(flag[0]).description(flag[2]);
      command.addOption(
          flag[1].equals("-")
              ? option.type(Boolean.class).negatable(true).build()
              : option.type(String.class).paramLabel(flag[1].replaceFirst(",.*", "[$0]")).build());
    }
  }

  static Options read(CommandSpec command) {
    Map<String, Object> values = new HashMap<>();
    for (String[] flag : of(command)) {
      Object value = command.findOption(flag[0]).getValue();
      if (value != null) {
        String name =
            Pattern.compile("-(.)")
                .matcher(flag[0].substring(2))
                .replaceAll(match -> match.group(1).toUpperCase(Locale.ROOT));
        values.put(name, flag[1].contains(",") ? list(value.toString()) : value);
      }
    }
    Object config = values.remove("config");
    return (config == null ? Options.DEFAULTS : Dkm.readConfig(Path.of(config.toString())))
        .with(Options.of(values));
  }

  /** Splits at commas, except those after a backslash. */
  private static List<String> list(String text) {
    return Stream.of(text.split("(?<!\\\\),", -1))
        .map(item -> item.replace("\\,", ",").strip())
        .toList();
  }

  private static List<String[]> of(CommandSpec command) {
    return command.userObject() instanceof Action action
        ? action.flags().stream().flatMap(String::lines).map(line -> line.split(" ", 3)).toList()
        : List.of();
  }
}
