package dev.dkm.core.internal.model;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.learner.Predictor;
import dev.dkm.api.spi.learner.Rows;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Picks the member of a model that has the kernel or representation that is asked for. */
record MemberKernels(ModelDescription model) {
  /** From the first member that has one. One without Gram layers has its top kernel as layer 1. */
  Matrix embed(Rows rows, Optional<Integer> layer) {
    return model.all().stream()
        .limit(model.members())
        .map(Member::predictor)
        .flatMap(member -> member.embed(rows, checked(layer, member) - 1).stream())
        .findFirst()
        .orElseThrow(
            () ->
                new InputException("The model has learned no features; train one with a kernel."));
  }

  Matrix gram(Rows rows, Options options, Listener listener) {
    Optional<Integer> layer = options.get(Option.LAYER);
    Optional<Integer> asked = options.get(Option.MEMBER);
    if (asked.filter(member -> member > model.members()).isPresent()) {
      throw new InputException(
          "There is no member %d; give --member from 1 to %d.", asked.get(), model.members());
    }
    List<Member> members = model.all();
    List<ModelPart> owners = model.owners();
    Comparator<Integer> withLayersFirst =
        Comparator.comparing(k -> layer.isPresent() && members.get(k).predictor().gramCount() == 0);
    for (int k :
        asked
            .map(member -> Stream.of(member - 1))
            .orElse(IntStream.range(0, model.members()).boxed())
            .sorted(withLayersFirst.thenComparingDouble(k -> -owners.get(k).weight()))
            .toList()) {
      Predictor member = members.get(k).predictor();
      int number = checked(layer, member);
      boolean top = layer.isEmpty() || member.gramCount() == 0;
      if (top && model.encoder().encoding().kernel().isPresent()) {
        throw new InputException(
            "The model takes %s, which has no entries between new rows; use the matrix that you"
                + " gave it.",
            model.encoder().encoding().noun());
      }
      Optional<Matrix> gram =
          top ? member.kernel(rows) : Optional.of(member.grams(rows, true).get(number - 1));
      if (gram.isPresent()) {
        listener.note(
            "This is "
                + (top ? "the top kernel" : "Gram layer " + number)
                + " of member "
                + (k + 1)
                + " of "
                + model.members()
                + " ("
                + owners.get(k).candidate().model()
                + ").");
        return gram.get();
      }
    }
    throw new InputException(
        "%s has no kernel; %s.",
        asked.isPresent() ? "That member" : "The model",
        asked.isPresent() ? "give another --member" : "train one that has");
  }

  /** The layer's number; by default the last. */
  private static int checked(Optional<Integer> layer, Predictor member) {
    int count = Math.max(1, member.gramCount());
    if (layer.orElse(1) > count) {
      throw new InputException(
          "The model has no layer %d; give --layer from 1 to %d.", layer.orElseThrow(), count);
    }
    return layer.orElse(count);
  }
}
