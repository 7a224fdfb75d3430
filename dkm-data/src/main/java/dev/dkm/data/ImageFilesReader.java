package dev.dkm.data;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.DataReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One image, a flat folder of them, or a subfolder for each class; perhaps under train and test.
 */
final class ImageFilesReader implements DataReader {
  /** Time grows with the area, so photographs shrink to this unless a size is given. */
  private static final int LONGEST_SIDE = 128;

  @Override
  public int suitability(Path path) {
    return Files.isDirectory(path) || isImage(path) ? 5 : 0;
  }

  @Override
  public Dataset read(Path path, Options options, Listener listener) throws IOException {
    Path root = root(path, options, listener);
    List<Path> all = new ArrayList<>();
    collect(root, all, 0);
    List<ImageFile> files =
        all.stream().filter(ImageFilesReader::isImage).map(ImageFile::probe).toList();
    if (files.isEmpty()) {
      throw new InputException(
          "%s holds no PNG, JPEG, IDX or CIFAR files; give a table's file, or a folder of images.",
          path);
    }
    if (files.size() < all.size()) {
      listener.note(
          "Skipped " + (all.size() - files.size()) + " files that are not PNG or JPEG images.");
    }
    Shape shape = new Images(shape(files, options), List.of()).shape();
    if ((double) files.size() * shape.size() > Source.budget()) {
      throw Source.tooLarge(path.toString());
    }
    long changed =
        files.stream().filter(file -> !file.shape().equals(shape) || file.unusual()).count();
    if (changed > 0) {
      listener.note(
          "Converted "
              + changed
              + " images to upright, opaque, 8-bit "
              + (shape.columns() == 1 ? "grey" : "colour")
              + " of "
              + shape.width()
              + "x"
              + shape.height()
              + " pixels.");
    }
    return new Images(
        shape,
        files.stream()
            .map(
                file -> {
                  Path relative = root.relativize(file.path());
                  return new Images.Image(
                      file.path().toString(),
                      relative.getNameCount() > 1 ? relative.getName(0).toString() : "",
                      file.pixels(shape));
                })
            .toList());
  }

  private static Path root(Path path, Options options, Listener listener) {
    Function<String, List<Path>> named =
        pattern ->
            Source.list(path).stream()
                .filter(entry -> Files.isDirectory(entry) && Source.name(entry).matches(pattern))
                .toList();
    List<Path> train = named.apply("train(ing)?");
    List<Path> test =
        Stream.concat(named.apply("test(ing)?").stream(), named.apply("val(id(ation)?)?").stream())
            .toList();
    // A class can be called "train" too, but then it holds images and not folders.
    boolean split =
        !train.isEmpty() && Source.list(train.get(0)).stream().anyMatch(Files::isDirectory);
    return split ? Source.split(train, test, options, listener).get(0) : path;
  }

  private static void collect(Path path, List<Path> files, int depth) {
    if (!Files.isDirectory(path)) {
      files.add(path);
    } else if (depth < 8) { // Links can form a loop.
      Source.list(path).forEach(entry -> collect(entry, files, depth + 1));
    }
  }

  private static boolean isImage(Path path) {
    return Source.name(path).matches(".*\\.(png|jpe?g)");
  }

  /** The size that was asked for, or else the commonest; in colour if any image is. */
  private static Shape shape(List<ImageFile> files, Options options) {
    int channels = files.stream().mapToInt(file -> file.shape().columns()).max().orElseThrow();
    List<Integer> given = options.get(Option.IMAGE_SIZE).orElse(List.of());
    if (!given.isEmpty()) {
      return Shape.image(
          given.get(Math.min(1, given.size() - 1)),
          given.get(0),
          given.size() > 2 ? given.get(2) : channels);
    }
    Map<Shape, Long> counts =
        files.stream()
            .collect(
                Collectors.groupingBy(
                    file -> file.shape().withColumns(channels),
                    LinkedHashMap::new,
                    Collectors.counting()));
    Shape common = Collections.max(counts.entrySet(), Map.Entry.comparingByValue()).getKey();
    double shrink = Math.min(1, (double) LONGEST_SIDE / Math.max(common.height(), common.width()));
    return Shape.image(
        (int) Math.max(1, Math.round(common.height() * shrink)),
        (int) Math.max(1, Math.round(common.width() * shrink)),
        channels);
  }
}
