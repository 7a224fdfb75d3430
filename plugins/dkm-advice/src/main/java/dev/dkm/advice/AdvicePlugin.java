package dev.dkm.advice;

import dev.dkm.api.Explanation;
import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.OptionTopic;
import dev.dkm.api.Options;
import dev.dkm.api.Suggestions;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.advice.Adviser;
import dev.dkm.api.spi.advice.OpenModel;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Explanations and suggestions. ServiceLoader finds this class. */
public final class AdvicePlugin implements Plugin {

  /**
   * What suggestions seek, each as {@code TARGET=max}, {@code TARGET=min} or {@code TARGET=VALUE}.
   */
  public static final Option<List<String>> GOALS =
      Option.text(
              "goals",
              "A=max,B=7",
              "Targets to raise, to lower or to bring to a value, as in yield=max,cost=min,ph=7.")
          .list()
          .about(OptionTopic.ASKING);

  /**
   * Limits on a target, such as {@code impurity<=2}, or on a weighted sum of inputs, such as {@code
   * a+2*b=10}.
   */
  public static final Option<List<String>> SUBJECT_TO =
      Option.text(
              "subjectTo",
              "LIMIT",
              "A limit on a target, as in 'impurity<=2', or on inputs, as in 'a+2*b=10'; may be"
                  + " repeated.")
          .list()
          .about(OptionTopic.ASKING);

  /** The file in which the command line finds the runs that are under way. */
  public static final Option<String> PENDING =
      Option.path(
              "pending", "FILE", "Runs under way, which suggestions allow for and do not repeat.")
          .about(OptionTopic.ASKING);

  /** The number of rows in a first design. */
  public static final Option<Integer> START =
      Option.whole(
              "start",
              "N",
              "A first design of so many rows within --bounds, with no model.",
              1,
              1000)
          .about(OptionTopic.ASKING);

  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public void register(Extensions extensions) {
    List.of(GOALS, SUBJECT_TO, PENDING, START).forEach(extensions::add);
    extensions.add(
        Adviser.class,
        "usual",
        "Shapley values, first designs, and suggestions by expected improvement",
        settings -> new Usual());
  }

  private static final class Usual implements Adviser {
    @Override
    public int priority() {
      return 0;
    }

    @Override
    public Optional<List<Explanation>> explain(OpenModel model, Dataset data) {
      return Optional.of(new Shapley(model).explain(data));
    }

    @Override
    public Optional<Map<String, Map<String, Double>>> explainPieces(OpenModel model, Dataset data) {
      return Optional.of(new Pieces(model, model.encode(data)).all());
    }

    @Override
    public Optional<Suggestions> suggest(
        OpenModel model, Optional<Dataset> candidates, Optional<Dataset> pending, Options options) {
      if (candidates.isPresent() && options.hasAny(Option.BOUNDS)) {
        throw new InputException(
            "--candidates and --bounds both say where to look; give one of them.");
      }
      if (pending.isEmpty() && options.hasAny(PENDING)) {
        throw new InputException(
            "The option 'pending' is the command line's; read that file, and pass its rows to"
                + " Model.suggest.");
      }
      Suggester suggester =
          new Suggester(model, candidates, pending.filter(rows -> rows.rows() > 0), options);
      return Optional.of(candidates.map(suggester::among).orElseGet(suggester::within));
    }

    @Override
    public Optional<Table> design(Options options) {
      return Optional.of(FirstDesign.of(options));
    }
  }
}
