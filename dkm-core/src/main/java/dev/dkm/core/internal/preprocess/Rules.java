package dev.dkm.core.internal.preprocess;

import com.google.common.collect.Maps;
import dev.dkm.api.InputException;
import dev.dkm.api.spi.Factories;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.DataKind;
import dev.dkm.api.spi.input.TableRule;
import dev.dkm.core.internal.plugin.Registry;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The rules that a run follows. A saved model keeps its encoding's edition, and a checkpoint all of
 * this, so a change is a new edition beside the old ones.
 *
 * @param encoding how data becomes features and targets. Edition 1 drops a row that lacks any
 *     target, and each kind of input says what else differs
 * @param folds how rows are dealt into folds. Edition 1 knows no copies
 * @param kinds the ids of the kinds of column and data, and the rules for tables, that there were,
 *     so that a plugin added since cannot alter the run
 */
public record Rules(int encoding, int folds, List<String> kinds) {
  private static final int ENCODING = 3;
  private static final int FOLDS = 3;

  /** Refuses editions that a later release added. */
  public Rules {
    if (Math.min(encoding, folds) < 1 || encoding > ENCODING || folds > FOLDS) {
      throw new InputException(
          "It follows edition %d of the encoding and %d of the folds, and this dkm knows up to %d"
              + " and %d; upgrade dkm.",
          encoding, folds, ENCODING, FOLDS);
    }
  }

  /** Those of a new run. */
  public static Rules current(Factories factories) {
    return new Rules(
        ENCODING,
        FOLDS,
        Stream.of(ColumnKind.class, DataKind.class, TableRule.class)
            .flatMap(kind -> factories.ids(kind).stream())
            .toList());
  }

  /** Whether calibration allows for having few rows, and groups have effects. */
  public boolean isWary() {
    return folds > 2;
  }

  /** The kinds of one sort that it allows, by id. */
  <T> Map<String, T> allowed(Registry registry, Class<T> sort) {
    return Maps.filterKeys(registry.all(sort), kinds::contains);
  }
}
