package dev.dkm.api.spi;

import java.util.List;

/**
 * A model and its training schedule. The library adds the output layer.
 *
 * @param input an {@link InputLayer}
 * @param layers the {@link Layer}s after it
 * @param exact whether the inducing inputs are the training rows, so that Gaussian regression needs
 *     no approximation
 * @param inducingCount the largest M in the model, for checking memory before any is taken
 * @param outputPenalty the weight of the output layer's KL term
 * @param augmentations {@link Augmentation}s, applied in turn
 * @param notes choices that the user should be told of
 */
public record Plan(
    Spec input,
    List<Spec> layers,
    boolean exact,
    int inducingCount,
    double outputPenalty,
    List<Spec> augmentations,
    List<Stage> stages,
    List<String> notes) {
  /** Copies the lists. */
  public Plan {
    layers = List.copyOf(layers);
    augmentations = List.copyOf(augmentations);
    stages = List.copyOf(stages);
    notes = List.copyOf(notes);
  }

  /** This plan with other layers. */
  public Plan withLayers(Spec first, List<Spec> others) {
    return new Plan(
        first, others, exact, inducingCount, outputPenalty, augmentations, stages, notes);
  }

  /** This plan on another schedule. */
  public Plan withStages(List<Stage> others) {
    return new Plan(
        input, layers, exact, inducingCount, outputPenalty, augmentations, others, notes);
  }

  /** This plan with other notes. */
  public Plan withNotes(List<String> others) {
    return new Plan(
        input, layers, exact, inducingCount, outputPenalty, augmentations, stages, others);
  }
}
