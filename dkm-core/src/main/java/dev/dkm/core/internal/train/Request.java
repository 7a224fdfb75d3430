package dev.dkm.core.internal.train;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.learner.Problem;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.Schema;
import dev.dkm.core.internal.model.Assignment;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.TrainingData;
import java.util.Optional;
import java.util.Set;

/**
 * A problem, as learners are asked for their offers.
 *
 * @param count the rows that one member trains on
 */
record Request(
    Registry registry, Encoder encoder, Rows rows, int count, Purpose purpose, Options given)
    implements Problem {
  /** The value of {@link Option#MODEL} that leaves the choice open, and the name of a blend. */
  static final String AUTO = "auto";

  @Override
  public Options options() {
    return encoder
        .encoding()
        .kernel()
        .map(kernel -> given.with(Option.KERNEL, kernel))
        .orElseGet(() -> TrainingData.spelled(registry, given));
  }

  @Override
  public boolean isOpen() {
    return model().isEmpty()
        && !given.hasAny(Option.PRESET, Option.STACK, Option.INPUT, Option.LAYERS, Option.INIT)
        && (!given.hasAny(Option.NU) || given.hasAny(Option.LEARNERS));
  }

  /** The one that the user has named. */
  Optional<String> model() {
    return given.get(Option.MODEL).filter(name -> !name.equals(AUTO));
  }

  @Override
  public Schema schema() {
    return encoder.schema();
  }

  @Override
  public DataSummary summary() {
    return Assignment.summary(schema(), count, create(Likelihood.class, likelihood()));
  }

  @Override
  public Spec likelihood() {
    Spec likelihood = given.get(Option.LIKELIHOOD).orElseGet(this::usualLikelihood);
    if (given.get(Option.NOISE).filter("learned"::equals).isEmpty()) {
      return likelihood;
    }
    Optional<Spec> varying =
        create(Likelihood.class, likelihood) instanceof ScalarLikelihood scalar
            ? scalar.withVaryingNoise()
            : Optional.empty();
    if (varying.isEmpty()) {
      throw new InputException(
          "--noise learned needs regression with the gaussian likelihood, and this model has %s;"
              + " drop it.",
          likelihood.id());
    }
    if (encoder.targets().log() || given.hasAny(Option.NOISE_COLUMN)) {
      throw new InputException(
          "With --log-target or --noise-column, only the default blend can learn the noise; drop"
              + " the options that choose a model.");
    }
    return varying.get();
  }

  @Override
  public Request with(Options options) {
    return new Request(registry, encoder, rows, count, purpose, options);
  }

  @Override
  public Set<String> ids(Class<?> kind) {
    return registry.ids(kind);
  }

  @Override
  public <T> T create(Class<T> kind, Spec spec) {
    return registry.with(given.asMap()).create(kind, spec);
  }

  private Spec usualLikelihood() {
    Schema schema = schema();
    return ids(Likelihood.class).stream()
        .map(Spec::of)
        .filter(spec -> create(Likelihood.class, spec).isUsualFor(schema))
        .findFirst()
        .orElseThrow(
            () ->
                new InputException(
                    "No plugin has a usual likelihood for %s; give --likelihood.", schema.task()));
  }
}
