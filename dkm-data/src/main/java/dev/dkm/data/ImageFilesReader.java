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
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One image, a flat folder of them, or a subfolder for each class; perhaps under train and test.
 */
final class ImageFilesReader implements DataReader {
  /** Time grows with the area, so photographs shrink to this unless a size is given. */
  private static final int LONGEST_SIDE = 128;

  private static final int NAMED = 5;

  @Override
  public int suitability(Path path) {
    return Files.isDirectory(path) || ImageFile.TYPES.contains(ending(path)) ? 5 : 0;
  }

  @Override
  public Dataset read(Path path, Options options, Listener listener) throws IOException {
    Optional<Path> table = options.get(DataPlugin.LABELS).map(Path::of);
    Path root = root(path, options, listener);
    List<Path> found = find(root, table, options, listener);
    if (table.isEmpty()) {
      return decode(
          root,
          found,
          found.stream()
              .map(root::relativize)
              .map(file -> file.getNameCount() > 1 ? file.getName(0).toString() : "")
              .toList(),
          options,
          listener);
    }
    LabelTable labels = new LabelTable(table.get(), root, found, options, listener);
    return decode(root, labels.files(), labels.labels(options, listener), options, listener)
        .with(labels.columns());
  }

  /** The first few of a list, for a message. */
  static String some(List<?> items) {
    return items.stream().limit(NAMED).map(String::valueOf).collect(Collectors.joining(", "))
        + (items.size() > NAMED ? " and " + (items.size() - NAMED) + " more" : "");
  }

  private static List<Path> find(
      Path root, Optional<Path> table, Options options, Listener listener) {
    List<Path> all = new ArrayList<>();
    collect(root, all, 0);
    table.ifPresent(
        labels ->
            all.removeIf(
                file ->
                    file.toAbsolutePath().normalize().equals(labels.toAbsolutePath().normalize())));
    Set<String> types =
        options
            .get(Option.IMAGE_TYPES)
            .map(
                given ->
                    given.stream()
                        .map(type -> type.toLowerCase(Locale.ROOT).replace(".", ""))
                        .collect(Collectors.toSet()))
            .orElse(ImageFile.TYPES);
    List<Path> images = all.stream().filter(file -> types.contains(ending(file))).toList();
    List<Path> skipped = all.stream().filter(file -> !types.contains(ending(file))).toList();
    if (images.isEmpty()) {
      throw new InputException(
          "%s holds no images that dkm reads%s; give a table's file, or a folder of IDX, CIFAR,"
              + " PNG, JPEG, TIFF, BMP, GIF, PNM or WebP files.",
          root, skipped.isEmpty() ? "" : ", only " + some(skipped));
    }
    if (!skipped.isEmpty()) {
      listener.note(
          "Skipped "
              + skipped.size()
              + " files that are not images of a type that is read: "
              + some(skipped)
              + ".");
    }
    return images;
  }

  private static Images decode(
      Path root, List<Path> paths, List<String> labels, Options options, Listener listener) {
    List<ImageFile> files = pages(root, paths.stream().map(ImageFile::probe).toList(), listener);
    Shape shape = new Images(shape(files, options), List.of()).shape();
    if (files.stream().mapToDouble(file -> file.deep() ? 1 + Float.BYTES : 1).sum() * shape.size()
        > Source.budget()) {
      throw Source.tooLarge(root.toString());
    }
    long changed =
        files.stream().filter(file -> !file.shape().equals(shape) || file.unusual()).count();
    if (changed > 0) {
      listener.note(
          "Converted "
              + changed
              + " images to upright, opaque "
              + (shape.columns() == 1 ? "grey" : "colour")
              + " of "
              + shape.width()
              + "x"
              + shape.height()
              + " pixels.");
    }
    return new Images(
        shape,
        IntStream.range(0, files.size())
            .mapToObj(
                i ->
                    files
                        .get(i)
                        .read(
                            labels.get(Math.min(i, labels.size() - 1)),
                            shape,
                            options.get(Option.STRETCH).orElse(false)))
            .toList());
  }

  /**
   * A lone stack is an image for each page. Among other files, its pages could as well be the
   * slices or channels of one example.
   */
  private static List<ImageFile> pages(Path root, List<ImageFile> files, Listener listener) {
    List<Path> animations =
        files.stream()
            .filter(file -> file.pages() > 1 && file.isAnimation())
            .map(ImageFile::path)
            .toList();
    if (!animations.isEmpty()) {
      listener.note(
          "The first frame stands for each of "
              + animations.size()
              + " animations: "
              + some(animations)
              + ".");
    }
    for (ImageFile file : files) {
      if (file.pages() > 1 && !file.isAnimation()) {
        if (!file.path().equals(root)) {
          throw new InputException(
              "%s has %d pages; save each as a file of its own, or all as the channels of an .npz"
                  + " array.",
              file.path(), file.pages());
        }
        return IntStream.range(0, file.pages()).mapToObj(file::at).toList();
      }
    }
    return files;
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

  private static String ending(Path path) {
    return Source.name(path).replaceFirst("^[^.]*$|.*\\.", "");
  }

  /**
   * The size that was asked for, or else that of most images, or else the median; in colour if any
   * image is.
   */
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
    Map.Entry<Shape, Long> commonest =
        Collections.max(counts.entrySet(), Map.Entry.comparingByValue());
    Shape common =
        2 * commonest.getValue() >= files.size()
            ? commonest.getKey()
            : Shape.image(median(files, Shape::height), median(files, Shape::width), channels);
    double shrink = Math.min(1, (double) LONGEST_SIDE / Math.max(common.height(), common.width()));
    return Shape.image(
        (int) Math.max(1, Math.round(common.height() * shrink)),
        (int) Math.max(1, Math.round(common.width() * shrink)),
        channels);
  }

  private static int median(List<ImageFile> files, ToIntFunction<Shape> side) {
    return files.stream().map(ImageFile::shape).mapToInt(side).sorted().toArray()[files.size() / 2];
  }
}
