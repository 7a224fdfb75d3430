package dev.dkm.formats;

import dev.dkm.api.Option;
import dev.dkm.api.OptionTopic;
import dev.dkm.api.spi.DataReader;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Plugin;
import dev.dkm.formats.parquet.ParquetReader;
import dev.dkm.formats.workbook.WorkbookReader;

/** The readers of other formats of tables. ServiceLoader finds this class. */
public final class FormatsPlugin implements Plugin {
  /** The sheet of a workbook. */
  public static final Option<String> SHEET =
      Option.text("sheet", "NAME", "A workbook's sheet. Default: the one with the table.")
          .about(OptionTopic.READING);

  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public void register(Extensions extensions) {
    extensions.add(
        DataReader.class,
        "xlsx",
        "Workbooks, as .xlsx or .xls",
        settings -> new WorkbookReader(SHEET));
    extensions.add(
        DataReader.class,
        "parquet",
        "A Parquet file, or a folder of its parts",
        settings -> new ParquetReader());
    extensions.add(
        DataReader.class,
        "arff",
        "Weka's ARFF files, dense or sparse",
        settings -> new ArffReader());
    extensions.add(
        DataReader.class,
        "libsvm",
        "LIBSVM files, as the columns y, x1, x2 and so on (shift)",
        settings -> new LibsvmReader(settings.integer("shift", 0, -1, 1)));
    extensions.add(
        DataReader.class,
        "fasta",
        "FASTA files, as the columns id, description and sequence",
        settings -> new FastaReader());
    extensions.add(SHEET);
  }
}
