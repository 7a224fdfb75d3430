package dev.dkm.examples.programs;

import dev.dkm.api.Forecast;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import dev.dkm.series.Backtest;
import java.time.YearMonth;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Forecasts each shop's sales, and tests that on the past. The sales are made up, so that it needs
 * no data.
 */
public final class ForecastSales {
  private static final int MONTHS = 48;

  private ForecastSales() {}

  /** Prints the next quarter of two shops, and then the backtest's scaled error. */
  public static void main(String[] args) {
    Random random = new Random(1);
    Table sales =
        Table.of(
            Column.of(
                "shop",
                IntStream.range(0, 2 * MONTHS)
                    .mapToObj(i -> i < MONTHS ? "north" : "quay")
                    .toArray(String[]::new)),
            Column.of(
                "month",
                IntStream.range(0, 2 * MONTHS)
                    .mapToObj(i -> YearMonth.of(2021, 1).plusMonths(i % MONTHS).toString())
                    .toArray(String[]::new)),
            Column.of(
                "sales",
                IntStream.range(0, 2 * MONTHS)
                    .mapToDouble(
                        i -> 100 + 2 * i + (i % 12 == 1 ? 60 : 0) + 3 * random.nextGaussian())
                    .toArray()));
    Dkm dkm = Dkm.create();
    Options options = Options.target("sales").with(Option.TIME_COLUMN, "month");
    Forecast next = dkm.fit(sales, options).forecast(Options.DEFAULTS.with(Option.HORIZON, 3));
    Backtest past = Backtest.run(dkm::fit, sales, 2, options.with(Option.HORIZON, 3));
    for (int row = 0; row < next.rows().rows(); row++) {
      System.out.printf(
          Locale.ROOT,
          "%s %s %.0f%n",
          next.rows().column("shop").text(row),
          next.rows().column("month").text(row),
          next.predictions().estimate(row).mean());
    }
    System.out.printf(Locale.ROOT, "MASE %.2f%n", past.all().get("mase"));
  }
}
