package dev.dkm.tables.rule;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.spi.input.TableRule;
import dev.dkm.tables.column.Ids;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds columns of digits that name things, such as postcodes. */
final class Codes implements TableRule {
  private static final Pattern NAME =
      Pattern.compile("(?i)(.*[ _.-])?(zip|post(al)?|fips|plz)([ _.-]?code)?");
  private static final Pattern TIME_OF_DAY = Pattern.compile("([01]\\d|2[0-4])[0-5]\\d([0-5]\\d)?");

  @Override
  public int order() {
    return 70;
  }

  @Override
  public Options settle(Case given) {
    List<String> codes =
        Cases.open(given).stream()
            .filter(cells -> Cases.isNumeric(cells) && isCode(given, cells))
            .map(ColumnText::name)
            .toList();
    if (!codes.isEmpty()) {
      given
          .listener()
          .note(
              "The numbers in "
                  + ColumnText.quoted(codes)
                  + " are codes, and are read as categories (--numeric changes it).");
    }
    return Cases.adding(given.options(), Option.CATEGORICAL, codes);
  }

  /**
   * They repeat, and have the name of a code, leading zeros, or effects that ignore their order.
   */
  private static boolean isCode(Case given, ColumnText cells) {
    boolean named = NAME.matcher(cells.name()).matches() || Ids.isName(cells.name());
    Supplier<Stream<String>> filled = () -> cells.labels().filter(label -> !label.isEmpty());
    if (!named && !filled.get().allMatch(label -> label.matches("\\d{4,}"))) {
      return false;
    }
    Optional<Levels> levels = Levels.of(cells).filter(own -> own.count() > 1 && own.size() >= 2);
    if (levels.isEmpty() || named) {
      return levels.isPresent();
    }
    if (filled.get().map(String::length).distinct().count() > 1 || cells.hasPeriods()) {
      return false;
    }
    if (filled.get().anyMatch(label -> label.startsWith("0"))) {
      return !filled.get().allMatch(TIME_OF_DAY.asMatchPredicate());
    }
    Levels own = levels.get();
    List<ColumnText> targets = Cases.measured(given);
    return own.count() >= 20
        && filled.get().allMatch(label -> label.length() > 4)
        && targets.stream().anyMatch(y -> own.differsIn(y::number))
        && targets.stream().noneMatch(y -> own.isSmoothIn(y::number));
  }
}
