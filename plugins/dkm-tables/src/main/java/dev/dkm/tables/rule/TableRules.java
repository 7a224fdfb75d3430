package dev.dkm.tables.rule;

import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.input.TableRule;

/** Offers this package's rules. */
public final class TableRules {
  private TableRules() {}

  /** Adds them all. */
  public static void register(Extensions extensions) {
    extensions.add(
        TableRule.class, "totals", "A row that sums others is left out", settings -> new Totals());
    extensions.add(
        TableRule.class,
        "marks",
        "A target such as -999 is a gap, and one such as <53 is its limit",
        settings -> new TargetMarks());
    extensions.add(
        TableRule.class,
        "labels",
        "yes and YES are one class, and NA can be a class",
        settings -> new Labels());
    extensions.add(
        TableRule.class,
        "slips",
        "A target that the other rows show to be mistyped is left out",
        settings -> new Slips());
    extensions.add(
        TableRule.class,
        "order",
        "A few whole numbers are classes unless their order carries information",
        settings -> new WholeTargets());
    extensions.add(
        TableRule.class, "groups", "A repeated id groups the rows", settings -> new Groups());
    extensions.add(
        TableRule.class,
        "codes",
        "Postcodes and other codes of digits are categories",
        settings -> new Codes());
    extensions.add(
        TableRule.class,
        "range",
        "Predictions keep to an end at which the target piles up",
        settings -> new PileUps());
    extensions.add(
        TableRule.class,
        "copies",
        "Equal rows share a fold, and count once if they were duplicated",
        settings -> new Copies());
  }
}
