package dev.dkm.core.internal.model;

import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.learner.Candidate;
import dev.dkm.api.spi.learner.HeldRows;
import dev.dkm.api.spi.learner.Schema;
import dev.dkm.files.format.ModelFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Members of one kind.
 *
 * @param weights its weight in a blend, for each target; none for a part that stands alone or
 *     models the noise
 * @param isNoise whether it models a blend's noise, and so comes last
 */
public record ModelPart(
    Assignment assignment, List<Member> members, List<Double> weights, boolean isNoise) {
  /** A whole ensemble. */
  public static ModelPart alone(Assignment assignment, List<Member> members) {
    return new ModelPart(assignment, members, List.of(), false);
  }

  public Candidate candidate() {
    return assignment.candidate();
  }

  /** Its weight, summed over the targets. */
  public double weight() {
    return isNoise
        ? 0
        : weights.isEmpty() ? 1 : weights.stream().mapToDouble(weight -> weight).sum();
  }

  /** The same part with other weights for each member, on columns that know more values. */
  public ModelPart with(Schema schema, List<Map<String, Matrix>> values) {
    Assignment wider = assignment.on(schema);
    return new ModelPart(
        wider,
        wider.workers().map(values.size(), k -> wider.load(values.get(k), members.get(k).losses())),
        weights,
        isNoise);
  }

  /**
   * The training rows that its members hold. Unless they all hold the same, each row is in all
   * members but one.
   */
  Optional<HeldRows> heldRows() {
    List<HeldRows> held =
        members.stream().flatMap(member -> member.predictor().heldRows().stream()).toList();
    return held.stream().distinct().count() <= 1
        ? held.stream().findFirst()
        : Optional.of(HeldRows.union(held, held.size() - 1));
  }

  /** Without its schedule, which a timed run would make differ from its repeat. */
  ModelFile.PartEntry toEntry() {
    Candidate lasting =
        candidate()
            .plan()
            .map(
                plan ->
                    candidate()
                        .withPlan(
                            new Plan(
                                plan.input(),
                                plan.layers(),
                                plan.exact(),
                                0,
                                plan.outputPenalty(),
                                List.of(),
                                List.of(),
                                List.of())))
            .orElse(candidate().withSteps(0));
    return new ModelFile.PartEntry(
        assignment.with(lasting).toEntry(),
        new TreeMap<>(assignment.loading().options()),
        members.size(),
        weights,
        isNoise);
  }
}
