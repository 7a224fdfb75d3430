package dev.dkm.graph;

import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.SparseMatrix;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Made-up graphs. */
final class Made {
  private Made() {}

  /**
   * A node's target is the mean of its neighbours' x, of which its own says nothing. Every third
   * has none.
   */
  static Table nodes(int count, long seed) {
    Random random = new Random(seed);
    double[] x = DoubleStream.generate(random::nextGaussian).limit(count).toArray();
    return Table.of(
        Column.of("id", IntStream.range(0, count).mapToObj(i -> "n" + i).toArray(String[]::new)),
        Column.of("x", x),
        Column.of("noise", random.doubles(count).toArray()),
        Column.of(
            "y",
            IntStream.range(0, count)
                .mapToDouble(
                    i ->
                        i % 3 == 0
                            ? Double.NaN
                            : (x[(i + 1) % count] + x[(i + count - 1) % count]) / 2
                                + 0.05 * random.nextGaussian())
                .toArray()));
  }

  static Table ring(int count) {
    return edges(
        IntStream.range(0, count)
            .mapToObj(i -> "n" + i + " n" + (i + 1) % count)
            .toArray(String[]::new));
  }

  /** From lines whose cells are parted by spaces. */
  static Table edges(String... lines) {
    return Table.of(
        IntStream.range(0, lines[0].split(" ", -1).length)
            .mapToObj(
                j ->
                    Column.of(
                        "c" + j,
                        Stream.of(lines)
                            .map(line -> line.split(" ", -1)[j])
                            .toArray(String[]::new)))
            .toList());
  }

  static Table linked(int count, long seed) {
    return GraphPlugin.link(nodes(count, seed), ring(count), Options.DEFAULTS);
  }

  static double[][] dense(SparseMatrix a) {
    double[][] all = new double[a.rows()][a.columns()];
    a.map((i, j, value) -> all[i][j] = value);
    return all;
  }
}
