package dev.dkm.tables;

import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.learner.Learner;
import dev.dkm.tables.column.ColumnKinds;
import dev.dkm.tables.fullrank.FullRankLearner;
import dev.dkm.tables.rule.TableRules;
import dev.dkm.tables.series.SeriesLearner;
import dev.dkm.tables.trees.BoostingLearner;

/** Kinds of column, the full-rank learner and time series. ServiceLoader finds this class. */
public final class TablesPlugin implements Plugin {
  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public void register(Extensions extensions) {
    ColumnKinds.register(extensions);
    TableRules.register(extensions);
    FullRankLearner.register(extensions);
    BoostingLearner.register(extensions);
    extensions.add(
        Learner.class,
        SeriesLearner.ID,
        "A GP with a trend and the cycles along --time-column",
        settings -> new SeriesLearner());
  }
}
