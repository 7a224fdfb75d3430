package dev.dkm.core.internal.train;

import dev.dkm.api.Model;
import dev.dkm.api.math.Matrix;
import dev.dkm.core.internal.model.Member;
import dev.dkm.core.internal.model.ModelDescription;
import dev.dkm.core.internal.model.Relevance;
import dev.dkm.core.internal.model.TrainedModel;
import dev.dkm.core.internal.model.Validation;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.engine.Workers;
import java.util.List;
import java.util.Map;

/** One member at the end of its training. */
record TrainedMember(
    Map<String, Matrix> weights, List<Double> losses, List<Integer> pace, Member member) {
  static TrainedMember of(Snapshot end, Blueprint blueprint, Registry registry, Workers workers) {
    Map<String, Matrix> weights = end.weights();
    return new TrainedMember(
        weights,
        end.losses(),
        end.pace(),
        new Member(registry, blueprint.architecture(), weights, workers));
  }

  /** The members as one model; the examples show which columns matter. */
  static Model assemble(
      List<TrainedMember> all,
      Blueprint blueprint,
      Encoder encoder,
      Examples examples,
      Validation validation,
      Map<String, String> provenance,
      Registry registry,
      Workers workers) {
    List<Member> members = all.stream().map(TrainedMember::member).toList();
    ModelDescription description =
        new ModelDescription(
            blueprint.model(),
            blueprint.preset(),
            blueprint.architecture(),
            encoder,
            validation.calibrations(),
            validation.scores(),
            Relevance.of(encoder, examples, members, workers),
            all.stream().map(TrainedMember::losses).toList(),
            blueprint.plugins(),
            provenance);
    return new TrainedModel(
        description, all.stream().map(TrainedMember::weights).toList(), members, registry, workers);
  }
}
