package dev.dkm.graph;

import dev.dkm.api.InputException;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.SparseMatrix;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the nodes that a table of links names. */
final class EdgeList {
  private final Table nodes;
  private final boolean directed;
  private final String idColumn;
  private final Map<String, Integer> places = new HashMap<>();

  EdgeList(Table nodes, Options options) {
    this.nodes = nodes;
    this.directed = options.get(GraphPlugin.DIRECTED).orElse(false);
    this.idColumn = idColumn(nodes, options);
    Column ids = nodes.column(idColumn);
    for (int row = 0; row < ids.size(); row++) {
      String id = id(ids.text(row));
      if (id.isEmpty()) {
        throw new InputException(
            "%s has no '%s'; give every row one, so that links can name it.",
            nodes.place(row), idColumn);
      }
      Integer earlier = places.put(id, row);
      if (earlier != null) {
        throw new InputException(
            "%s repeats the id '%s' of %s; give each row its own.",
            nodes.place(row), id, nodes.place(earlier));
      }
    }
  }

  /** The name of a table's column of ids, whose case need not match. */
  static String idColumn(Table nodes, Options options) {
    String wanted = options.get(GraphPlugin.ID_COLUMN).orElse("id");
    return nodes.has(wanted)
        ? wanted
        : nodes.columns().stream()
            .map(Column::name)
            .filter(name -> ColumnText.loose(name).equals(ColumnText.loose(wanted)))
            .findFirst()
            .orElseThrow(
                () ->
                    new InputException(
                        "The rows have no column '%s' for the links to name them by; give its name"
                            + " with --id-column.",
                        wanted));
  }

  /**
   * For a file that was read as having no header, since only the ids can tell whether it has one.
   */
  Table linkedByFile(Table lines) {
    List<Column> columns = lines.columns();
    if (lines.rows() == 0) {
      return linked(lines);
    }
    // Pandas and R write their own row numbers first, under no name.
    Table own =
        columns.size() > 2 && columns.get(0).text(0).isBlank()
            ? new Table(columns.subList(1, columns.size()), lines::place, lines.spelling())
            : lines;
    boolean header =
        own.columns().stream()
            .limit(2)
            .map(column -> id(column.text(0)))
            .noneMatch(
                cell -> places.containsKey(cell) || Double.isFinite(Cells.number(cell, false)));
    return linked(header ? own.select(IntStream.range(1, own.rows()).toArray()) : own);
  }

  /**
   * Weights that repeat add up, and a repeated link without a weight counts once. So does a link
   * that is listed in both directions, unless they matter.
   */
  Table linked(Table edges) {
    List<Column> columns = edges.columns();
    if (columns.size() < 2) {
      throw new InputException(
          "The links have one column; give two ids in each line, and then any weight.");
    }
    Optional<ColumnText> weights =
        columns.stream()
            .skip(2)
            .findFirst()
            .filter(
                column ->
                    IntStream.range(0, column.size()).anyMatch(row -> !column.text(row).isBlank()))
            .map(column -> new ColumnText(edges, column.name()));
    SparseMatrix.Builder listed = new SparseMatrix.Builder(nodes.rows(), nodes.rows());
    for (int row = 0; row < edges.rows(); row++) {
      int from = node(edges, 0, row);
      int to = node(edges, 1, row);
      double weight = weights.isPresent() ? weights.get().number(row) : 1;
      if (!(weight >= 0 && Double.isFinite(weight))) {
        throw new InputException(
            "%s has the weight '%s'; give each link a number from 0 up, or drop the third column.",
            edges.place(row), columns.get(2).text(row));
      }
      // Every node sees itself already.
      if (from != to && weight > 0) {
        listed.add(from, to, weight);
      }
    }
    SparseMatrix links = listed.build(weights.isPresent() ? Double::sum : Math::max);
    return nodes.linked(
        directed
            ? links
            : new SparseMatrix.Builder(nodes.rows(), nodes.rows())
                .add(links)
                .add(links.transpose())
                .build(Math::max));
  }

  private int node(Table edges, int end, int row) {
    String id = id(edges.columns().get(end).text(row));
    Integer place = places.get(id);
    if (place == null) {
      throw new InputException(
          "%s links '%s', which no row has as its '%s'; add that row, with no target if it has"
              + " none, or drop the link.",
          edges.place(row), id, idColumn);
    }
    return place;
  }

  private static String id(String cell) {
    return ColumnText.key(cell.strip());
  }
}
