package dev.dkm.advice;

import dev.dkm.api.Explanation;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Suggestions;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.advice.Adviser;
import dev.dkm.api.spi.advice.OpenModel;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Explanations and suggestions. ServiceLoader finds this class. */
public final class AdvicePlugin implements Plugin {
  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public void register(Extensions extensions) {
    extensions.add(
        Adviser.class,
        "usual",
        "Shapley values, and suggestions by expected improvement",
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
        OpenModel model, Optional<Dataset> candidates, Options options) {
      Suggester suggester = new Suggester(model, options);
      return Optional.of(
          candidates
              .map(suggester::among)
              .orElseGet(() -> suggester.within(options.get(Option.BOUNDS).orElse(List.of()))));
    }
  }
}
