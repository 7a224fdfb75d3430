package dev.dkm.cli;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.Writer;
import org.apache.commons.csv.CSVFormat;

/** Writes the parts of a table as CSV, under one header. */
final class CsvWriter {
  private static final CSVFormat FORMAT =
      CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get();

  private final Writer out;
  private final boolean rawCells;
  private boolean headed;

  /** Unless cells are raw, those that a spreadsheet would run gain an apostrophe. */
  CsvWriter(Writer out, boolean rawCells) {
    this.out = out;
    this.rawCells = rawCells;
  }

  void write(Table part) throws IOException {
    Writer buffer = new BufferedWriter(out);
    if (!headed) {
      FORMAT.printRecord(
          buffer, part.columns().stream().map(column -> inert(column.name())).toArray());
    }
    headed = true;
    for (int row = 0; row < part.rows(); row++) {
      for (int j = 0; j < part.columns().size(); j++) {
        FORMAT.print(cell(part.columns().get(j), row), buffer, j == 0);
      }
      FORMAT.println(buffer);
    }
    buffer.flush();
  }

  /** Java 17 spells a double several times more slowly than Jackson does. */
  private String cell(Column column, int row) {
    return column.example().orElse("") instanceof Double
            && column.value(row).orElse("") instanceof Double value
            && Math.abs(value % 1) > 0
        ? NumberOutput.toString(value, true)
        : inert(column.text(row));
  }

  private String inert(String cell) {
    String bare = cell.startsWith(" ") ? cell.strip() : cell;
    boolean formula =
        !rawCells
            && !bare.isEmpty()
            && "=+-@\t\r".indexOf(bare.charAt(0)) >= 0
            && Double.isNaN(Cells.number(bare.strip(), false))
            && Double.isNaN(Cells.number(bare.strip(), true))
            && !bare.matches("-\\d+:\\d\\d:[\\d.]+");
    return formula ? "'" + cell : cell;
  }
}
