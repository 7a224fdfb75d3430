package dev.dkm.formats;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.data.Lines;
import dev.dkm.data.Parts;
import java.io.IOException;
import java.nio.file.Path;

/** Reads one sheet of a workbook. */
final class WorkbookReader implements Parts.Reader {
  @Override
  public int suitability(Path path) {
    String start = Lines.start(path);
    return Workbooks.isOld(start)
            || (start.startsWith("PK")
                && !start.contains("opendocument")
                && (start.contains("xl/")
                    || start.contains("[Content_Types]")
                    || path.toString().matches("(?i).*\\.xls[xm]")))
        ? 20
        : 0;
  }

  @Override
  public void read(Path path, Options options, Listener listener, Parts parts) throws IOException {
    Workbooks book = new Workbooks(path);
    SheetGrid grid = new SheetGrid(book, book.choose(options, listener));
    // Looking for a decimal mark would take one more pass.
    grid.read(
        parts,
        grid.hasMarks() ? options : Options.DEFAULTS.with(Option.DECIMAL, "point").with(options),
        listener);
  }
}
