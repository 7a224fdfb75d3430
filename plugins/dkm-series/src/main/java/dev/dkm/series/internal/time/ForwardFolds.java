package dev.dkm.series.internal.time;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.input.Splitter;
import dev.dkm.api.spi.learner.Rows;
import java.util.Arrays;

/**
 * Validates on later rows than those trained on. Fold 0 is the latest, and rows of one time stay
 * together.
 */
public final class ForwardFolds implements Splitter {

  /** The latest share of the times, which the folds split between them. */
  private static final double LATER = 0.4;

  @Override
  public boolean takes(Options options) {
    return options.hasAny(Option.TIME_COLUMN);
  }

  @Override
  public int[] deal(Rows rows, Options options, int count, double aside) {
    double[] times = rows.values(options.get(Option.TIME_COLUMN).orElseThrow());
    double[] distinct = Arrays.stream(times).sorted().distinct().toArray();
    int kept = distinct.length - (int) Math.round(aside * distinct.length);
    int each = (int) Math.max(1, LATER * kept / count);
    if (count > 1 && kept < each * count + 2) {
      throw new InputException(
          "The data has %d different times, too few for %d folds; lower --folds.",
          distinct.length, count);
    }
    return Arrays.stream(times)
        .mapToInt(time -> kept - 1 - Arrays.binarySearch(distinct, time))
        .map(later -> later < 0 ? -1 : count == 1 ? 0 : Math.min(count, later / each))
        .toArray();
  }
}
