package dev.dkm.series;

import dev.dkm.api.Option;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.advice.Adviser;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.Splitter;
import dev.dkm.api.spi.input.TableRule;
import dev.dkm.api.spi.learner.Learner;
import dev.dkm.series.internal.learn.Forecasts;
import dev.dkm.series.internal.learn.KernelLearner;
import dev.dkm.series.internal.learn.StructuralLearner;
import dev.dkm.series.internal.time.ForwardFolds;
import dev.dkm.series.internal.time.Layout;
import dev.dkm.series.internal.time.NameColumn;
import dev.dkm.series.internal.time.SeriesRule;
import dev.dkm.series.internal.time.TimeColumn;
import java.util.List;

/** Time series. ServiceLoader finds this class. */
public final class SeriesPlugin implements Plugin {

  /** The columns that tell series apart. */
  public static final Option<List<String>> SERIES = Layout.SERIES;

  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public void register(Extensions extensions) {
    extensions.add(
        Learner.class,
        Layout.MODEL,
        "Forecasts from a wandering level, a fading trend, cycles and other columns",
        settings -> new StructuralLearner());
    extensions.add(
        Learner.class,
        KernelLearner.ID,
        "A GP on a kernel that is written for a time series",
        settings -> new KernelLearner());
    extensions.add(
        TableRule.class,
        "times",
        "Rows along a time column are series, told apart by the columns that make the times unique",
        settings -> new SeriesRule());
    extensions.add(
        ColumnKind.class,
        "time",
        "The times of a forecast, by the local clock",
        settings -> new TimeColumn.Kind());
    extensions.add(
        ColumnKind.class,
        "series-name",
        "What tells series apart",
        settings -> new NameColumn.Kind());
    extensions.add(
        Splitter.class,
        "forward",
        "Holds out the latest times, in stretches",
        settings -> new ForwardFolds());
    extensions.add(
        Adviser.class, "forecast", "The next steps of each series", settings -> new Forecasts());
    extensions.add(SERIES);
  }
}
