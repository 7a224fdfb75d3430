package dev.dkm.core.internal.train;

import dev.dkm.api.math.Matrix;
import dev.dkm.core.internal.model.Member;
import dev.dkm.core.internal.plugin.Registry;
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

  static List<Member> compiled(List<TrainedMember> members) {
    return members.stream().map(TrainedMember::member).toList();
  }

  TrainedMember withLosses(List<Double> others) {
    return new TrainedMember(weights, others, pace, member);
  }
}
