package dev.dkm.formats;

import com.github.pjfanning.xlsx.impl.StreamingCell;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.CellType;
import org.apache.poi.ss.usermodel.FormulaError;

/** A workbook's cells as values. */
final class SheetCells {
  /**
   * What a number format shows as it stands: text in quotes, a colour or a locale, and an escaped,
   * padding or filling character.
   */
  private static final Pattern LITERAL =
      Pattern.compile("\"[^\"]*\"|\\[(?![hms]+])[^]]*]|[\\\\_*].|General");

  private static final double MILLIS_IN_DAY = 86_400_000;

  private SheetCells() {}

  /** Empty text for a blank cell, and for a formula that has no saved value. */
  static Object value(Cell cell) {
    return switch (type(cell)) {
      case NUMERIC -> number(cell);
      case BOOLEAN -> cell.getBooleanCellValue();
      case STRING -> cell.getStringCellValue();
      case ERROR ->
          cell instanceof StreamingCell
              ? cell.getStringCellValue().replaceFirst("^ERROR: *", "")
              : FormulaError.forInt(cell.getErrorCellValue()).getString();
      default -> "";
    };
  }

  /** Blank for a formula that has no saved value. */
  static CellType type(Cell cell) {
    CellType type =
        cell.getCellType() == CellType.FORMULA
            ? cell.getCachedFormulaResultType()
            : cell.getCellType();
    return type == CellType.NUMERIC
            && cell.getCellType() == CellType.FORMULA
            && cell instanceof StreamingCell
            && cell.getStringCellValue().isEmpty()
        ? CellType.BLANK
        : type;
  }

  private static Object number(Cell cell) {
    double value = cell.getNumericCellValue();
    String shown = shown(cell);
    if (shown.contains("d") || shown.contains("y")) {
      LocalDateTime time = value < 1 ? null : cell.getLocalDateTimeCellValue();
      return time == null
          ? value
          : shown.contains("h") || value % 1 != 0 ? time : time.toLocalDate();
    }
    return shown.contains("h") || shown.contains("s")
        ? Duration.ofMillis(Math.round(value * MILLIS_IN_DAY))
        : value;
  }

  /** The letters of its format. East Asian dates have built-in ones that no file spells out. */
  private static String shown(Cell cell) {
    CellStyle style = cell.getCellStyle();
    int id = style == null ? 0 : style.getDataFormat();
    if (id == 0) {
      return "";
    }
    return id == 32 || id == 33
        ? "h"
        : (id >= 27 && id <= 36) || (id >= 50 && id <= 58)
            ? "d"
            : LITERAL
                .matcher(Objects.requireNonNullElse(style.getDataFormatString(), ""))
                .replaceAll("")
                .toLowerCase(Locale.ROOT);
  }
}
