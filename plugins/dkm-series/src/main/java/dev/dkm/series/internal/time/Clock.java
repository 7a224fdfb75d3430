package dev.dkm.series.internal.time;

import dev.dkm.api.data.ColumnText;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The offsets from UTC that times are written with. People follow the local clock, so that is what
 * a forecast runs on.
 */
final class Clock {
  private static final double DAY = 86_400;
  private static final Pattern OFFSET =
      Pattern.compile(":\\d\\d(?:\\.\\d+)?[ A-Za-y]*(Z|[+-]\\d\\d(?::?\\d\\d)?|UTC|GMT)$");
  private static final int CHECKED = 500;

  private Clock() {}

  /** A cell's offset, if it has one. */
  static Optional<ZoneOffset> offset(String cell) {
    Matcher offset = OFFSET.matcher(cell);
    return cell.indexOf(':') < 0 || !offset.find()
        ? Optional.empty()
        : Optional.of(
            Character.isLetter(offset.group(1).charAt(0))
                ? ZoneOffset.UTC
                : ZoneOffset.of(offset.group(1)));
  }

  /**
   * The zone of some cells, given their days since 1970 in UTC: their one offset, or else the
   * commonest rules among the regions that fit. None if the cells have no offsets, or come from
   * several zones.
   */
  static Optional<ZoneId> zone(ColumnText cells, double[] days) {
    Map<Instant, ZoneOffset> seen = new HashMap<>();
    Optional<ZoneOffset> last = Optional.empty();
    for (int row = 0; row < days.length && seen.size() < 4 * CHECKED; row++) {
      Optional<ZoneOffset> own = offset(cells.label(row));
      if (own.isEmpty()) {
        return Optional.empty();
      }
      if (!own.equals(last) || row % (1 + days.length / CHECKED) == 0) {
        seen.put(instant(days[row]), own.get());
      }
      last = own;
    }
    if (Set.copyOf(seen.values()).size() <= 1) {
      return last.map(offset -> offset);
    }
    return regions()
        .filter(
            zone ->
                seen.entrySet().stream()
                    .allMatch(
                        point ->
                            zone.getRules().getOffset(point.getKey()).equals(point.getValue())))
        .collect(
            Collectors.groupingBy(
                zone -> zone.getRules().getTransitionRules(),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream()
        .max(Comparator.comparingInt(List::size))
        .map(zones -> zones.get(0));
  }

  /**
   * A cell's time by its own clock; one in UTC, or for a model in UTC, is first put into the
   * model's zone.
   */
  static double local(String cell, double days, Optional<ZoneId> zone) {
    return days
        + offset(cell)
            .map(
                own ->
                    zone.filter(known -> own.equals(ZoneOffset.UTC) || known.equals(ZoneOffset.UTC))
                            .map(known -> known.getRules().getOffset(instant(days)))
                            .orElse(own)
                            .getTotalSeconds()
                        / DAY)
            .orElse(0.0);
  }

  /** Whether clocks anywhere showed this time twice, as they went back. */
  static boolean cameTwice(double days) {
    return regions().anyMatch(zone -> zone.getRules().getValidOffsets(dateTime(days)).size() > 1);
  }

  static LocalDateTime dateTime(double days) {
    return LocalDateTime.ofInstant(instant(days), ZoneOffset.UTC);
  }

  private static Instant instant(double days) {
    return Instant.ofEpochMilli(Math.round(days * DAY * 1000));
  }

  private static Stream<ZoneId> regions() {
    return ZoneId.getAvailableZoneIds().stream().sorted().map(ZoneId::of);
  }
}
