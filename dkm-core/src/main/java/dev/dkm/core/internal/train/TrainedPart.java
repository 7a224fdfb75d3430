package dev.dkm.core.internal.train;

import dev.dkm.api.Model;
import dev.dkm.core.internal.model.ModelDescription;
import dev.dkm.core.internal.model.ModelPart;
import dev.dkm.core.internal.model.Relevance;
import dev.dkm.core.internal.model.TrainedModel;
import dev.dkm.core.internal.model.Validation;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.engine.Workers;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Trained members of one kind.
 *
 * @param weights as in {@link ModelPart}
 */
record TrainedPart(
    String model, Blueprint blueprint, List<TrainedMember> members, List<Double> weights) {
  /** A whole ensemble. */
  static TrainedPart alone(Blueprint blueprint, List<TrainedMember> members) {
    return new TrainedPart(blueprint.model(), blueprint, members, List.of());
  }

  /** The parts as one model; the examples show which columns matter. */
  static Model assemble(
      String kind,
      List<TrainedPart> parts,
      Encoder encoder,
      Examples examples,
      Validation validation,
      Map<String, String> provenance,
      Registry registry,
      Workers workers) {
    List<TrainedMember> all = parts.stream().flatMap(part -> part.members.stream()).toList();
    TrainedPart first = parts.get(0);
    TrainedPart heaviest =
        Collections.max(
            parts,
            Comparator.comparingDouble(part -> part.weights.stream().mapToDouble(w -> w).sum()));
    Map<String, String> plugins = new LinkedHashMap<>();
    parts.forEach(part -> plugins.putAll(part.blueprint.plugins()));
    ModelDescription description =
        new ModelDescription(
            kind,
            first.blueprint.preset(),
            parts.stream()
                .map(
                    part ->
                        new ModelPart(
                            part.model,
                            part.blueprint.architecture(),
                            part.members.size(),
                            part.weights))
                .toList(),
            encoder,
            validation.calibrations(),
            validation.scores(),
            Relevance.of(
                encoder,
                examples,
                TrainedMember.compiled(heaviest.members),
                heaviest.blueprint.architecture().isFullRank(),
                workers),
            all.stream().map(TrainedMember::losses).toList(),
            plugins,
            provenance);
    return new TrainedModel(
        description,
        all.stream().map(TrainedMember::weights).toList(),
        TrainedMember.compiled(all),
        registry,
        workers);
  }
}
