package dev.dkm.core.internal.train;

import dev.dkm.api.Model;
import dev.dkm.api.math.Matrix;
import dev.dkm.core.internal.data.Encoder;
import dev.dkm.core.internal.data.Examples;
import dev.dkm.core.internal.engine.Workers;
import dev.dkm.core.internal.io.Container;
import dev.dkm.core.internal.io.Prefixes;
import dev.dkm.core.internal.model.Header;
import dev.dkm.core.internal.model.Member;
import dev.dkm.core.internal.model.Relevance;
import dev.dkm.core.internal.model.TrainedModel;
import dev.dkm.core.internal.model.Validation;
import dev.dkm.core.internal.plugin.Registry;
import java.util.List;
import java.util.Map;

/** One member at the end of its training. */
record Trained(Map<String, Matrix> weights, List<Double> losses, Member member) {
  static Trained of(
      Container<Snapshot> end, Blueprint blueprint, Registry registry, Workers workers) {
    Map<String, Matrix> weights = Prefixes.strip(Snapshot.WEIGHTS, end.matrices());
    return new Trained(
        weights,
        end.header().losses(),
        new Member(registry, blueprint.architecture(), weights, workers));
  }

  /** The members as one model; the examples show which columns matter. */
  static Model assemble(
      List<Trained> all,
      Blueprint blueprint,
      Encoder encoder,
      Examples examples,
      Validation validation,
      Map<String, String> provenance,
      Registry registry,
      Workers workers) {
    List<Member> members = all.stream().map(Trained::member).toList();
    Header header =
        new Header(
            blueprint.model(),
            blueprint.architecture(),
            encoder,
            validation.calibrations(),
            validation.scores(),
            Relevance.of(encoder, examples, members, workers),
            all.stream().map(Trained::losses).toList(),
            blueprint.plugins(),
            provenance);
    return new TrainedModel(
        header, all.stream().map(Trained::weights).toList(), members, registry, workers);
  }
}
