package dev.dkm.cli;

import dev.dkm.api.InputException;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Predictions;
import dev.dkm.api.data.Column;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;

/** The flag and the columns that describe a regression's predictions. */
final class Estimates {
  private static final int FEW_ROWS = 1000;

  @CommandLine.Option(
      names = "--interval",
      paramLabel = "P",
      description = "The probability between lower and upper. Default: 0.9.")
  double interval = 0.9;

  void check() {
    if (!(interval > 0 && interval < 1)) {
      throw new InputException("--interval is %s; give a probability between 0 and 1.", interval);
    }
  }

  /** Rows' distributions are worked out as they are asked for, which threads can share. */
  static IntStream each(int rows, int threads) {
    return threads > 1 && rows > FEW_ROWS
        ? IntStream.range(0, rows).parallel()
        : IntStream.range(0, rows);
  }

  Stream<Column> columns(ModelInfo info, Predictions predictions, boolean median, int threads) {
    List<String> names = List.of("prediction", "sd", "lower", "upper", "sd_model", "median");
    return IntStream.range(0, info.targets().size())
        .boxed()
        .flatMap(
            target -> {
              double[][] cells =
                  each(predictions.rows(), threads)
                      .mapToObj(row -> predictions.estimate(row, target))
                      .map(
                          e ->
                              new double[] {
                                e.mean(),
                                e.sd(),
                                e.quantile((1 - interval) / 2),
                                e.quantile((1 + interval) / 2),
                                e.modelSd(),
                                median ? e.quantile(0.5) : 0
                              })
                      .toArray(double[][]::new);
              return IntStream.range(0, names.size() - (median ? 0 : 1))
                  .mapToObj(
                      j ->
                          RowsOutput.numbers(
                              RowsOutput.forTarget(info, target, names.get(j)),
                              cells.length,
                              row -> cells[row][j]));
            });
  }
}
