package dev.dkm.core.internal.train;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.learner.Candidate;
import dev.dkm.api.spi.learner.Learner;
import dev.dkm.api.spi.learner.Offer;
import dev.dkm.api.spi.learner.Problem;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.model.Assignment;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.engine.Workers;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Asks the learners what they would train, and picks among their offers.
 *
 * @param rows all that there are, or a sample
 */
record Planner(
    Registry registry, Workers workers, Encoder encoder, Rows rows, Optional<StartingModel> init) {
  /** One fewer than an ensemble's, since a blend takes in all rows in the end. */
  private static final int BLEND_FOLDS = 4;

  /** An offer, and the id of the learner that made it. */
  private record Bid(String learner, Offer offer) {}

  /**
   * The options, over those that the usual model prefers, and with a blend's folds if there is to
   * be one.
   */
  Options withDefaults(int count, Options options) {
    Options chosen = options;
    List<Learner> first =
        options.get(Option.LEARNERS).orElse(List.of()).stream()
            .map(id -> registry.create(Learner.class, Spec.of(id)))
            .toList();
    if (first.isEmpty()) {
      Assignment usual = alone(count, options.without(Option.NOISE), Problem.Purpose.ALONE);
      chosen = usual.learner().defaults(usual).with(options);
      first = List.of(usual.learner());
    }
    if (first.size() == 1 && first.get(0).checksItself()) {
      return chosen.without(Option.VALIDATION).without(Option.CALIBRATION).with(Option.FOLDS, 1);
    }
    boolean folded =
        count >= RunData.FEWEST_ROWS_FOR_FOLDS
            && !chosen.hasAny(Option.FOLDS, Option.VALIDATION, Option.CALIBRATION);
    return folded && !parts(count - count / RunData.ENSEMBLE_FOLDS, chosen).isEmpty()
        ? chosen.with(Option.FOLDS, BLEND_FOLDS)
        : chosen;
  }

  /**
   * A blend if there are rows to weigh it by and the learners offer one, and otherwise the best
   * model alone. Folds that have an order always end as a blend does, by training on all rows.
   */
  Lineup lineup(int count, boolean holdsOut, Options options) {
    boolean judged = holdsOut && !options.hasAny(Option.PACE);
    List<Assignment> parts = judged ? parts(count, options) : List.of();
    return parts.isEmpty()
        ? new Lineup(
            List.of(alone(count, options, Problem.Purpose.ALONE)),
            judged && registry.splitter(options).isPresent(),
            Optional.empty())
        : new Lineup(parts, true, noise(count, options));
  }

  /** The one model that suits best, of those that the options allow. */
  Assignment alone(int count, Options options, Problem.Purpose purpose) {
    Request request = request(count, options, purpose);
    List<String> named = named(request);
    if (named.size() > 1) {
      throw new InputException(
          "--learners are weighed on held-out rows, and this run has none; name one, or leave the"
              + " folds as they are.");
    }
    Stream<Bid> allowed =
        bids(request)
            .filter(
                bid ->
                    request
                        .model()
                        .map(bid.offer.candidate().model()::equals)
                        .orElseGet(
                            () ->
                                named.isEmpty()
                                    ? bid.offer.suitability() > 0
                                        && (request.isOpen()
                                            || bid.offer.candidate().plan().isPresent())
                                    : named.contains(bid.learner)));
    return assigned(
        allowed
            .findFirst()
            .orElseThrow(
                () -> unsuited(request, request.model().or(() -> named.stream().findFirst()))),
        request);
  }

  /** Whether a learner would train anything for a blend. */
  boolean isOffered(String learner, int count, Options options) {
    return bids(request(count, options, Problem.Purpose.BLEND))
        .anyMatch(bid -> bid.learner.equals(learner));
  }

  /** The parts of a blend; none if it would only be one model that does as well as an ensemble. */
  private List<Assignment> parts(int count, Options options) {
    if (options.hasAny(Option.PACE)) {
      return List.of();
    }
    // A blend's noise has a model of its own, and not a second latent function.
    Options own = modelsNoise(count, options) ? options.without(Option.NOISE) : options;
    Request request = request(count, own, Problem.Purpose.BLEND);
    List<String> named = named(request);
    if (!request.isOpen()) {
      return Stream.of(alone(count, own, Problem.Purpose.ALONE))
          .filter(only -> !only.learner().keepsFolds())
          .toList();
    }
    List<Bid> bids =
        bids(request)
            .filter(
                bid -> named.isEmpty() ? bid.offer.suitability() > 0 : named.contains(bid.learner))
            .toList();
    for (String id : named) {
      if (bids.stream().noneMatch(bid -> bid.learner.equals(id))) {
        throw unsuited(request, Optional.of(id));
      }
    }
    List<Assignment> parts =
        bids.stream()
            .filter(
                bid ->
                    !named.isEmpty()
                        || bids.stream()
                            .noneMatch(
                                other ->
                                    !other.learner.equals(bid.learner)
                                        && other.offer.replaces().contains(bid.learner)))
            .map(bid -> assigned(bid, request))
            .toList();
    boolean ensemble =
        parts.size() == 1
            && parts.get(0).learner().keepsFolds()
            && named.isEmpty()
            && registry.splitter(options).isEmpty();
    return ensemble ? List.of() : parts;
  }

  private Optional<Assignment> noise(int count, Options options) {
    // Unasked, it would take each group's effect for that group's noise.
    if (!modelsNoise(count, options)
        || options.get(Option.NOISE).map("constant"::equals).orElse(encoder.group().isPresent())) {
      return Optional.empty();
    }
    Request request =
        new Request(
            registry,
            encoder,
            rows,
            Math.min(count, Surprises.MOST_ROWS),
            Problem.Purpose.NOISE,
            Options.DEFAULTS);
    return bids(request)
        .filter(bid -> bid.offer.suitability() > 0)
        .findFirst()
        .map(bid -> assigned(bid, request));
  }

  /** It is learned from the columns, and from errors on rows that lie among the others. */
  private boolean modelsNoise(int count, Options options) {
    return encoder.hasPlainColumns()
        && registry.splitter(options).isEmpty()
        && request(count, options.without(Option.NOISE), Problem.Purpose.BLEND)
            .summary()
            .conjugate();
  }

  /** The best first. */
  private static Stream<Bid> bids(Request request) {
    return request.ids(Learner.class).stream()
        .flatMap(
            id ->
                request.create(Learner.class, Spec.of(id)).offer(request).stream()
                    .map(offer -> new Bid(id, offer)))
        .sorted(Comparator.comparingInt(bid -> -bid.offer.suitability()));
  }

  private static List<String> named(Request request) {
    List<String> named = request.given().get(Option.LEARNERS).orElse(List.of());
    named.forEach(id -> request.create(Learner.class, Spec.of(id)));
    if (!named.isEmpty() && !request.isOpen()) {
      throw new InputException(
          "--learners chooses the parts of a blend, and other options choose one model; drop it, or"
              + " drop --model, --preset, --layers, --init and any stack.");
    }
    return named;
  }

  private Assignment assigned(Bid bid, Request request) {
    Candidate candidate = bid.offer.candidate();
    return new Assignment(
        candidate.withLikelihood(candidate.likelihood().orElseGet(request::likelihood)),
        request.count(),
        encoder.schema(),
        registry.with(request.given().asMap()),
        workers);
  }

  private InputException unsuited(Request request, Optional<String> name) {
    Set<String> models = new TreeSet<>();
    registry
        .all(Learner.class)
        .forEach((id, learner) -> models.addAll(learner.models(registry).orElse(Set.of(id))));
    if (request.model().filter(model -> !models.contains(model)).isPresent()) {
      return new InputException(
          "There is no model '%s'; use auto or one of %s.",
          request.model().get(), String.join(", ", models));
    }
    String data =
        (encoder.inputs().kind().isEmpty() ? "tables" : encoder.encoding().noun())
            + " under the likelihood "
            + request.likelihood().id();
    return request
        .given()
        .get(Option.PRESET)
        .or(() -> name)
        .map(
            own ->
                new InputException(
                    "The model '%s' does not take %s with these options; use --model auto.",
                    own, data))
        .orElseGet(
            () -> new InputException("No learner takes %s; add a plugin that has one.", data));
  }

  private Request request(int count, Options options, Problem.Purpose purpose) {
    return new Request(registry, encoder, rows, count, purpose, designed(options));
  }

  /** The options, with the layers of any model that the run starts from. */
  Options designed(Options options) {
    return init.map(model -> model.design(options)).orElse(options);
  }

  /** The weights that a member starts from. */
  Map<String, Matrix> start(Assignment assignment, int member) {
    return init.map(model -> model.weights(member, model.keepsOutput(encoder, assignment)))
        .orElse(Map.of());
  }
}
