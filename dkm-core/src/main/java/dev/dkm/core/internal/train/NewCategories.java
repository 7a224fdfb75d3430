package dev.dkm.core.internal.train;

import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.core.internal.model.ModelDescription;
import dev.dkm.core.internal.model.ModelPart;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.InputColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A sparse model with a feature for each category that some new rows bring. It is 0 at the inducing
 * points, so old rows are predicted as before.
 */
record NewCategories(ModelDescription description, List<Map<String, Matrix>> weights) {
  /** Any other kind of model stays as it is. */
  static NewCategories of(
      ModelDescription description, List<Map<String, Matrix>> weights, Table rows) {
    if (description.blocks().size() > 1
        || !description.architecture().input().id().equals("dense-input")
        || !weights.get(0).containsKey("input/scale")) {
      return new NewCategories(description, weights);
    }
    Encoder old = description.encoder();
    List<InputColumn> inputs =
        old.inputs().stream().map(input -> input.withCategoriesOf(rows)).toList();
    // For each feature, the old one that it is; for a new one, the complement of the one whose
    // scale it takes.
    List<Integer> sources = new ArrayList<>();
    for (int i = 0, at = 0; i < inputs.size(); at += old.inputs().get(i++).width()) {
      for (int j = 0; j < inputs.get(i).width(); j++) {
        sources.add(j < old.inputs().get(i).width() ? at + j : ~at);
      }
    }
    Encoder encoder =
        new Encoder(
            old.rules(),
            inputs,
            Shape.row(sources.size()),
            old.pixels(),
            old.targets(),
            old.sides(),
            old.spelling(),
            old.offered());
    // Inner products are divided by the number of features.
    double shift = Math.log((double) sources.size() / old.features().size()) / 2;
    ModelPart part = description.blocks().get(0);
    return new NewCategories(
        description.with(
            List.of(
                new ModelPart(
                    part.model(),
                    part.architecture().withFeatures(inputs),
                    part.members(),
                    part.weights())),
            encoder,
            description.provenance()),
        weights.stream()
            .map(
                values -> {
                  Map<String, Matrix> wider = new HashMap<>(values);
                  wider.computeIfPresent(
                      "input/scale",
                      (name, scale) ->
                          Matrix.of(
                              1,
                              sources.size(),
                              (i, j) ->
                                  shift + scale.get(0, Math.max(sources.get(j), ~sources.get(j)))));
                  wider.computeIfPresent(
                      "input/inducing",
                      (name, z) ->
                          Matrix.of(
                              z.rows(),
                              sources.size(),
                              (i, j) -> sources.get(j) < 0 ? 0 : z.get(i, sources.get(j))));
                  return wider;
                })
            .toList());
  }
}
