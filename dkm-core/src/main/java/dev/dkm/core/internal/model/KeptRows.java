package dev.dkm.core.internal.model;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.output.Output;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.PlainRows;
import dev.dkm.core.internal.preprocess.Precomputed;
import dev.dkm.core.internal.solve.Regions;
import dev.dkm.engine.graph.Graphs;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The training rows that an exact or full-rank model holds, as a table again. */
final class KeptRows {
  private KeptRows() {}

  /** Those of the first part that has any. */
  static Optional<Table> of(TrainedModel model) {
    List<ModelPart> owners = model.description().owners();
    for (int k = 0; k < model.info().members(); k += owners.get(k).members()) {
      Architecture architecture = owners.get(k).architecture();
      List<String> names =
          Stream.concat(
                  Stream.of("input/rows"),
                  Output.kept(architecture).stream().map(name -> "output/" + name))
              .toList();
      List<Map<String, Matrix>> holders =
          IntStream.range(k, k + owners.get(k).members())
              .boxed()
              .flatMap(member -> Regions.all(model.parameters(member)).stream())
              .toList();
      if (holders.get(0).keySet().containsAll(names)
          && !Precomputed.holds(model.encoder().inputs())) {
        return Optional.of(table(model.encoder(), holders, names, architecture.isFullRank()));
      }
    }
    return Optional.empty();
  }

  private static Table table(
      Encoder encoder, List<Map<String, Matrix>> holders, List<String> names, boolean fullRank) {
    Multiset<List<Matrix>> counts = LinkedHashMultiset.create();
    for (Map<String, Matrix> holder : holders) {
      IntStream.range(0, Graphs.at(holder, names.get(0)).rows())
          .forEach(
              row ->
                  counts.add(
                      names.stream()
                          .map(name -> Matrix.of(Graphs.at(holder, name).row(row)))
                          .toList()));
    }
    // Each row is in all of an ensemble's members but one, and in any number of regions.
    int each = holders.size() == 1 ? 1 : fullRank ? Integer.MAX_VALUE : holders.size() - 1;
    List<List<Matrix>> rows =
        counts.entrySet().stream()
            .flatMap(
                entry ->
                    Collections.nCopies((entry.getCount() - 1) / each + 1, entry.getElement())
                        .stream())
            .toList();
    List<Matrix> parts =
        IntStream.range(0, names.size())
            .mapToObj(
                i ->
                    Matrix.of(
                        rows.stream().map(row -> row.get(i).toArray()).toArray(double[][]::new)))
            .toList();
    // A full-rank model keeps its rows in float32.
    return new PlainRows(encoder)
        .decoded(
            parts.get(0), parts.get(1), parts.subList(2, parts.size()), fullRank ? 2e-7 : 1e-13);
  }
}
