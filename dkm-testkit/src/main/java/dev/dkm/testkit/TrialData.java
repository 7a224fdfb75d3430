package dev.dkm.testkit;

import dev.dkm.api.data.Column;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.SparseMatrix;
import dev.dkm.network.probe.Rig;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The small data sets that contracts are tried on. Each target is y. */
final class TrialData {
  static final Shape IMAGE = Shape.image(8, 8, 3);
  static final int ROWS = 24;
  private static final Matrix X = Rig.random(ROWS, 2, 5);

  private TrialData() {}

  static Table inputs() {
    return Table.of(X.toRows());
  }

  static Table numbers() {
    return inputs()
        .with(
            Column.of(
                "y",
                IntStream.range(0, ROWS).mapToDouble(row -> X.get(row, 0) + 0.1 * row).toArray()));
  }

  static Table classes() {
    return inputs()
        .with(
            Column.of(
                "y",
                IntStream.range(0, ROWS)
                    .mapToObj(row -> X.get(row, 0) > 0 ? "a" : X.get(row, 1) > 0 ? "b" : "c")
                    .toArray(String[]::new)));
  }

  static Images images() {
    return new Images(
        IMAGE,
        IntStream.range(0, ROWS)
            .mapToObj(
                row -> {
                  byte[] pixels = new byte[IMAGE.size()];
                  new Random(row).nextBytes(pixels);
                  return new Images.Image("image " + row, "class " + row % 2, pixels);
                })
            .toList());
  }

  /**
   * A column s of short strings of an alphabet's letters, with an empty one, a single letter and a
   * repeat among them.
   */
  static Column strings(String alphabet) {
    Random random = new Random(7);
    String[] cells =
        IntStream.range(0, ROWS)
            .mapToObj(
                row ->
                    random
                        .ints(row < 2 ? row : 2 + random.nextInt(12), 0, alphabet.length())
                        .mapToObj(at -> alphabet.substring(at, at + 1))
                        .collect(Collectors.joining()))
            .toArray(String[]::new);
    cells[ROWS - 1] = cells[ROWS - 2];
    return Column.of("s", cells);
  }

  /**
   * Each node's links to the next two, of unequal weights, with the nodes numbered from some start.
   */
  static SparseMatrix ring(int nodes, int start) {
    SparseMatrix.Builder links = new SparseMatrix.Builder(nodes, nodes);
    for (int node = 0; node < nodes; node++) {
      for (int step = 1; step <= 2; step++) {
        int from = (node + start) % nodes;
        int to = (from + step) % nodes;
        links.add(from, to, step + node % 3).add(to, from, step + node % 3);
      }
    }
    return links.build();
  }

  static Table linked(Table rows) {
    return rows.with(Column.of("id", IntStream.range(0, rows.rows()).asDoubleStream().toArray()))
        .linked(ring(rows.rows(), 0));
  }
}
