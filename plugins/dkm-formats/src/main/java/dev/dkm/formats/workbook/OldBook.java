package dev.dkm.formats.workbook;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.poi.EncryptedDocumentException;
import org.apache.poi.hssf.usermodel.HSSFSheet;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.apache.poi.ss.usermodel.BuiltinFormats;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.CellType;
import org.apache.poi.ss.usermodel.FormulaError;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.SheetVisibility;

/** An .xls file, which is small enough to be held whole. */
final class OldBook implements Book {
  private final HSSFWorkbook book;

  OldBook(Path path) throws IOException {
    try (InputStream in = Files.newInputStream(path);
        POIFSFileSystem file = new POIFSFileSystem(in)) {
      book = new HSSFWorkbook(file.getRoot(), false);
    } catch (EncryptedDocumentException e) {
      throw new IOException("the workbook has a password", e);
    } catch (IOException | RuntimeException e) {
      throw new Damaged(e);
    }
  }

  @Override
  public List<Sheet> sheets() {
    return IntStream.range(0, book.getNumberOfSheets())
        .mapToObj(
            i ->
                new Sheet(
                    book.getSheetName(i),
                    book.getSheetVisibility(i) == SheetVisibility.VISIBLE,
                    Integer.toString(i)))
        .toList();
  }

  @Override
  public boolean isUncalculated() {
    return book.getForceFormulaRecalculation();
  }

  @Override
  public void each(Sheet sheet, Visitor visitor) throws IOException {
    HSSFSheet own = book.getSheetAt(Integer.parseInt(sheet.id()));
    for (Row row : own) {
      for (Cell cell : row) {
        if (cell.getCellType() == CellType.FORMULA) {
          visitor.formula(cell.getRowIndex(), cell.getColumnIndex(), true);
        }
        Object value = value(cell);
        if (!value.equals("") && !visitor.cell(cell.getRowIndex(), cell.getColumnIndex(), value)) {
          return;
        }
      }
    }
    own.getMergedRegions()
        .forEach(
            region ->
                visitor.merged(region.getFirstRow(), region.getLastRow(), region.getFirstColumn()));
  }

  @Override
  public void close() throws IOException {
    book.close();
  }

  private Object value(Cell cell) throws IOException {
    try {
      return switch (cell.getCellType() == CellType.FORMULA
          ? cell.getCachedFormulaResultType()
          : cell.getCellType()) {
        case NUMERIC ->
            format(cell.getCellStyle())
                .value(
                    cell.getNumericCellValue(),
                    book.getInternalWorkbook().isUsing1904DateWindowing());
        case BOOLEAN -> cell.getBooleanCellValue();
        case STRING -> cell.getStringCellValue();
        case ERROR -> FormulaError.forInt(cell.getErrorCellValue()).getString();
        default -> "";
      };
    } catch (RuntimeException e) {
      throw new Damaged(e);
    }
  }

  private static NumberFormat format(CellStyle style) {
    return NumberFormat.of(
        style.getDataFormat(),
        style.getDataFormat() < BuiltinFormats.FIRST_USER_DEFINED_FORMAT_INDEX
            ? null
            : style.getDataFormatString());
  }
}
