package dev.dkm.series.internal.learn;

import dev.dkm.series.internal.state.Forecaster;
import dev.dkm.series.internal.state.Shock;
import dev.dkm.series.internal.state.Track;
import dev.dkm.series.internal.time.Course;
import dev.dkm.series.internal.time.Grid;
import dev.dkm.series.internal.time.History;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What training found in a target's series, in words. */
final class Findings {
  private Findings() {}

  static String of(String target, History history, Grid grid, Panel panel, Forecaster forecaster) {
    List<String> cycles =
        forecaster.structure().cycles().stream()
            .map(cycle -> length(grid, cycle.period()))
            .toList();
    List<Track> tracks = forecaster.tracks();
    List<Shock> shocks = tracks.stream().flatMap(track -> track.shocks().stream()).toList();
    long shifts = shocks.stream().filter(Shock::lasting).count();
    return "Column '"
        + target
        + "' has "
        + tracks.size()
        + " series in steps of "
        + length(grid, grid.step())
        + ", and "
        + (cycles.isEmpty() ? "no cycle" : "may repeat every " + String.join(" and ", cycles))
        + "."
        + IntStream.range(0, tracks.size())
            .filter(s -> !tracks.get(s).shocks().isEmpty())
            .limit(1)
            .mapToObj(
                s -> {
                  Course course = history.courses().get(panel.numbers().get(s));
                  double place = panel.times().get(s)[tracks.get(s).shocks().get(0).place()];
                  double time =
                      Arrays.stream(course.times())
                          .filter(own -> grid.at(own) == place)
                          .findFirst()
                          .orElseThrow();
                  return " Outliers set aside: "
                      + (shocks.size() - shifts)
                      + "; shifts of level: "
                      + shifts
                      + " (such as "
                      + history.time().spell(time)
                      + (course.key().isEmpty() ? "" : " in " + history.describe(course.key()))
                      + ").";
                })
            .collect(Collectors.joining());
  }

  private static String length(Grid grid, double length) {
    if (!grid.dated()) {
      return counted(length, "");
    }
    if (grid.months()) {
      return length % 12 == 0 ? counted(length / 12, " year") : counted(length, " month");
    }
    return length >= 1
        ? counted(length, " day")
        : length * 24 > 0.999
            ? counted(length * 24, " hour")
            : length * 1440 > 0.999
                ? counted(length * 1440, " minute")
                : counted(length * 86_400, " second");
  }

  private static String counted(double count, String unit) {
    String number =
        BigDecimal.valueOf(count).round(new MathContext(4)).stripTrailingZeros().toPlainString();
    return number + unit + (unit.isEmpty() || number.equals("1") ? "" : "s");
  }
}
