package dev.dkm.tables;

import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Plugin;
import dev.dkm.tables.column.ColumnKinds;
import dev.dkm.tables.fullrank.FullRankLearner;
import dev.dkm.tables.rule.TableRules;
import dev.dkm.tables.trees.BoostingLearner;

/** Kinds of column, the rules for tables and their learners. ServiceLoader finds this class. */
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
  }
}
