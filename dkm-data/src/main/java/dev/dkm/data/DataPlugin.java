package dev.dkm.data;

import dev.dkm.api.Option;
import dev.dkm.api.OptionTopic;
import dev.dkm.api.spi.DataReader;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Plugin;

/** The file readers. ServiceLoader finds this class. */
public final class DataPlugin implements Plugin {
  /** A table of file names with their labels or numbers, for a folder of images. */
  public static final Option<String> LABELS =
      Option.path(
              "labels",
              "FILE.csv",
              "File names and labels or numbers, for a flat folder of images.")
          .about(OptionTopic.READING);

  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public void register(Extensions extensions) {
    extensions.add(
        DataReader.class,
        "table",
        "CSV and TSV files, gzipped or not",
        settings -> new TableReader());
    extensions.add(
        DataReader.class,
        "npz",
        "NumPy archives with the arrays x and y, or one array",
        settings -> new NpzReader());
    extensions.add(
        DataReader.class, "idx", "A folder of MNIST-style IDX files", settings -> new IdxReader());
    extensions.add(
        DataReader.class,
        "cifar",
        "A folder of CIFAR-10 or CIFAR-100 binaries",
        settings -> new CifarReader());
    extensions.add(
        DataReader.class,
        "image-files",
        "Image files, with a subfolder for each class or a table of labels",
        settings -> new ImageFilesReader());
    extensions.add(LABELS);
  }
}
