package dev.dkm.core.internal.model;

import dev.dkm.api.ModelInfo;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Scores;
import dev.dkm.api.Task;
import dev.dkm.api.internal.Prefixes;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.learner.Predictor;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.blend.Calibration;
import dev.dkm.core.internal.blend.Combiner;
import dev.dkm.core.internal.blend.GroupEffects;
import dev.dkm.core.internal.blend.Validation;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.files.Json;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a trained model is made of.
 *
 * @param blocks its parts: one, unless the model is a blend
 * @param held the scores on held-out rows; of no rows for a single model
 */
public record ModelDescription(
    String model,
    List<ModelPart> blocks,
    Encoder encoder,
    List<Calibration> calibrations,
    Scores held,
    Map<String, Double> relevance,
    Map<String, String> provenance,
    Optional<GroupEffects> groups,
    List<Integer> doubtedRows)
    implements ModelInfo {
  public ModelDescription {
    relevance = Collections.unmodifiableMap(new LinkedHashMap<>(relevance));
    provenance = Collections.unmodifiableMap(new LinkedHashMap<>(provenance));
  }

  /** A model that has just been trained; the examples show which columns matter. */
  public static ModelDescription of(
      String model,
      List<ModelPart> parts,
      Encoder encoder,
      Rows examples,
      Validation validation,
      Map<String, String> provenance) {
    ModelPart heaviest = Collections.max(parts, Comparator.comparingDouble(ModelPart::weight));
    return new ModelDescription(
        model,
        parts,
        encoder,
        validation.calibrations(),
        validation.scores(),
        heaviest
            .members()
            .get(0)
            .predictor()
            .relevance()
            .orElseGet(
                () ->
                    encoder.hasPlainColumns()
                        ? Relevance.of(examples, heaviest.members())
                        : Map.of()),
        provenance,
        GroupEffects.of(encoder, examples, validation),
        validation.doubted(examples, encoder.targets().task()).stream()
            .filter(row -> row < Long.parseLong(provenance.getOrDefault("rows", "0")))
            .toList());
  }

  public ModelDescription with(List<ModelPart> parts, Encoder other, Map<String, String> origin) {
    return new ModelDescription(
        model, parts, other, calibrations, held, relevance, origin, groups, doubtedRows);
  }

  ModelDescription with(Optional<GroupEffects> effects) {
    return new ModelDescription(
        model, blocks, encoder, calibrations, held, relevance, provenance, effects, doubtedRows);
  }

  /** Every member, those of the noise included. */
  public List<Member> all() {
    return blocks.stream().flatMap(part -> part.members().stream()).toList();
  }

  /** Their weights, as a file names them. */
  public Map<String, Matrix> matrices() {
    List<Member> members = all();
    Map<String, Matrix> all = new TreeMap<>();
    IntStream.range(0, members.size())
        .forEach(k -> all.putAll(Prefixes.add(k + "/", members.get(k).weights())));
    return all;
  }

  /** The part of each member. */
  List<ModelPart> owners() {
    return blocks.stream()
        .flatMap(part -> Collections.nCopies(part.members().size(), part).stream())
        .toList();
  }

  Combiner combiner() {
    return Combiner.of(
        IntStream.range(0, blocks.get(0).weights().size())
            .mapToObj(
                target -> weighted().mapToDouble(part -> part.weights().get(target)).toArray())
            .toList(),
        calibrations);
  }

  boolean isBlend() {
    return !blocks.get(0).weights().isEmpty();
  }

  private Stream<ModelPart> weighted() {
    return blocks.stream().filter(part -> !part.isNoise());
  }

  @Override
  public List<ModelInfo.Part> parts() {
    double total = weighted().mapToDouble(ModelPart::weight).sum();
    return weighted()
        .map(
            part ->
                new ModelInfo.Part(
                    part.candidate().model(),
                    part.members().size(),
                    part.weight() / total,
                    part.members().get(0).predictor().holdsRows()))
        .toList();
  }

  @Override
  public boolean hasLearnedNoise() {
    return blocks.stream().anyMatch(ModelPart::isNoise)
        || (blocks.get(0).assignment().create(Likelihood.class, likelihood())
                instanceof ScalarLikelihood scalar
            && scalar
                .withVaryingNoise()
                .filter(varying -> varying.id().equals(likelihood().id()))
                .isPresent());
  }

  @Override
  public Task task() {
    return encoder.targets().task();
  }

  @Override
  public List<String> targets() {
    return List.copyOf(encoder.targets().names());
  }

  @Override
  public List<String> classes() {
    return List.copyOf(encoder.targets().classes());
  }

  @Override
  public List<String> inputs() {
    return encoder.encoding().supplied(encoder.inputs().names());
  }

  @Override
  public Options reading() {
    return encoder
        .inputs()
        .listed(blocks.get(0).assignment().registry(), false)
        .with(encoder.encoding().reading())
        .with(encoder.spelling().options())
        .with(Option.TARGET, targets());
  }

  @Override
  public Optional<Shape> imageShape() {
    return encoder.encoding().shape().filter(shape -> encoder.encoding().isSpatial());
  }

  @Override
  public List<Spec> layers() {
    return weighted()
        .flatMap(part -> part.candidate().plan().stream())
        .limit(1)
        .flatMap(plan -> Stream.concat(Stream.of(plan.input()), plan.layers().stream()))
        .toList();
  }

  @Override
  public Spec likelihood() {
    return blocks.get(0).assignment().likelihood();
  }

  @Override
  public int members() {
    return weighted().mapToInt(part -> part.members().size()).sum();
  }

  @Override
  public Optional<Scores> validation() {
    return first().scores().or(() -> Optional.of(held)).filter(scores -> scores.rows() > 0);
  }

  @Override
  public Optional<String> baseline() {
    return first().baseline().map(Predictor.Baseline::name);
  }

  @Override
  public Options options() {
    return Json.options(
        provenance.getOrDefault("options", "{}").getBytes(StandardCharsets.UTF_8),
        "The model's options",
        blocks.get(0).assignment().registry().options());
  }

  /** The first member's. */
  public Predictor first() {
    return blocks.get(0).members().get(0).predictor();
  }

  @Override
  public List<Double> lossHistory(int member) {
    return List.copyOf(all().get(member).losses());
  }
}
