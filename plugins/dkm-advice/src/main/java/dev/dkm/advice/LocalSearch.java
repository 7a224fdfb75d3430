package dev.dkm.advice;

import dev.dkm.api.data.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Climbs from several rows at once, by ever smaller random moves. */
record LocalSearch(SearchSpace space, Random random) {
  private static final int MOVES = 24;
  private static final int ROUNDS = 14;

  /** Where each start ends, given a function of many rows. */
  List<double[]> climb(List<double[]> starts, Function<Table, double[]> worth) {
    List<double[]> rows = new ArrayList<>(starts);
    for (int round = 0; round < ROUNDS; round++) {
      double size = 0.2 * Math.pow(0.7, round);
      List<double[]> moves =
          rows.stream()
              .flatMap(
                  row ->
                      IntStream.range(0, MOVES)
                          .mapToObj(move -> move == 0 ? row : moved(row, size, move)))
              .toList();
      double[] values = worth.apply(space.table(moves));
      for (int i = 0; i < rows.size(); i++) {
        rows.set(
            i,
            moves.get(
                i * MOVES
                    + Ranks.highest(Arrays.copyOfRange(values, i * MOVES, (i + 1) * MOVES), 1)[0]));
      }
    }
    return rows;
  }

  /**
   * Every other move leaves half of the columns alone. Categories have no order, so a few moves
   * draw them anew.
   */
  private double[] moved(double[] row, double size, int move) {
    double[] point = space.point(row);
    for (int j = 0; j < point.length; j++) {
      if (move % 2 == 0 || random.nextBoolean()) {
        point[j] =
            move % 6 == 1 && !space.isNumber(j)
                ? random.nextDouble()
                : point[j] + size * random.nextGaussian();
      }
    }
    return space.row(point).orElse(row);
  }
}
