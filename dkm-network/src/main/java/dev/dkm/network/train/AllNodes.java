package dev.dkm.network.train;

import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.learner.Graph;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.RowsView;
import dev.dkm.network.trace.Architecture;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * A whole graph, in which only some rows' targets count. Each other node borrows one of theirs, so
 * that every likelihood sees a valid target, and a sample sees their distribution.
 */
public final class AllNodes extends RowsView {
  /** Not 0, since the noise is divided by it. */
  private static final double NO_WEIGHT = 1e-9;

  private final Rows nodes;
  private final int labelledSide;
  private final BitSet labelled = new BitSet();

  /** For rows with so many side columns, after which comes {@link Architecture#LABELLED}. */
  public AllNodes(Rows rows, Graph graph, int sides) {
    super(rows, graph.links().rows(), sources(rows, graph.links().rows()));
    this.nodes = graph.nodes();
    this.labelledSide = sides;
    IntStream.range(0, rows.size()).map(rows::node).forEach(labelled::set);
  }

  @Override
  public void features(int row, double[] into) {
    nodes.features(row, into);
  }

  @Override
  public List<InputColumn> columns() {
    return nodes.columns();
  }

  @Override
  public double side(int row, int index) {
    return index != labelledSide ? super.side(row, index) : labelled.get(row) ? 1 : NO_WEIGHT;
  }

  @Override
  public int id(int row) {
    return row;
  }

  private static IntUnaryOperator sources(Rows rows, int count) {
    int[] sources = IntStream.range(0, count).map(node -> node % rows.size()).toArray();
    IntStream.range(0, rows.size()).forEach(row -> sources[rows.node(row)] = row);
    return node -> sources[node];
  }
}
