package dev.dkm.core.internal.preprocess;

import com.google.common.base.Suppliers;
import dev.dkm.api.Listener;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Links;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.SparseMatrix;
import dev.dkm.api.spi.learner.Graph;
import dev.dkm.api.spi.learner.Rows;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The graph that some encoded rows are nodes of. The other nodes are encoded when a learner first
 * asks for them.
 */
record EncodedGraph(SparseMatrix links, Supplier<Rows> encoded) implements Graph {

  /** Without the targets, which the folds must keep from the members. */
  static Graph of(Links links, Encoder encoder) {
    Table all = links.nodes();
    Set<String> targets =
        encoder.targets().names().stream().map(ColumnText::loose).collect(Collectors.toSet());
    return new EncodedGraph(
        links.weights(),
        Suppliers.memoize(
            () ->
                new EncodedData(
                    encoder,
                    encoder.spelled(
                        new Table(
                            all.columns().stream()
                                .filter(
                                    column -> !targets.contains(ColumnText.loose(column.name())))
                                .toList(),
                            all::place,
                            all.spelling()),
                        Listener.SILENT),
                    Listener.SILENT)));
  }

  @Override
  public Rows nodes() {
    return encoded.get();
  }
}
