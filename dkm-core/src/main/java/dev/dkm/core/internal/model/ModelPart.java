package dev.dkm.core.internal.model;

import dev.dkm.core.internal.format.ModelFile;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.preprocess.Encoder;
import java.util.List;

/**
 * Members of one kind.
 *
 * @param weights its weight in a blend, for each target; none for a part that stands alone or
 *     models the noise
 */
public record ModelPart(
    String model, Architecture architecture, int members, List<Double> weights) {
  /** What the last part of a blend is called if it models the noise. */
  public static final String NOISE = "noise";

  static ModelPart of(ModelFile.PartEntry entry, Encoder encoder) {
    return new ModelPart(
        entry.model(),
        Architecture.of(entry.architecture()).withColumns(encoder.inputs()),
        entry.members(),
        entry.weights());
  }

  ModelFile.PartEntry toEntry() {
    return new ModelFile.PartEntry(
        model, architecture.withColumns(List.of()).toEntry(), members, weights);
  }

  boolean isNoise() {
    return model.equals(NOISE);
  }

  /** Its weight, summed over the targets. */
  double weight() {
    return weights.isEmpty() ? 1 : weights.stream().mapToDouble(weight -> weight).sum();
  }
}
