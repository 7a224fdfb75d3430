package dev.dkm.data;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table that labels the images in a folder, matched to them by their file names. */
final class LabelTable {
  private final Path path;
  private final Table table;
  private final Column names;
  private final List<Path> files = new ArrayList<>();
  private final List<Integer> rows = new ArrayList<>();

  /** The column that names the most images is the one of file names. */
  LabelTable(Path path, Path root, List<Path> images, Options options, Listener listener)
      throws IOException {
    if (!Files.isRegularFile(path)) {
      throw new InputException("The labels %s do not exist; check the path.", path);
    }
    this.path = path;
    Map<String, Set<Path>> spellings = spellings(root, images);
    Table read = TableReader.read(Source.of(path), options, listener);
    // Names and labels are all text, so only the folder can show that the first row is no header.
    boolean headless =
        options.get(Option.HEADER).isEmpty()
            && read.columns().stream()
                .anyMatch(
                    column ->
                        column.name().contains(".") && !find(spellings, column.name()).isEmpty());
    this.table =
        headless
            ? TableReader.read(Source.of(path), options.with(Option.HEADER, false), Listener.SILENT)
            : read;
    this.names =
        Collections.max(
            table.columns(),
            Comparator.comparingLong(
                column ->
                    IntStream.range(0, column.size())
                        .mapToObj(row -> find(spellings, column.text(row)))
                        .filter(found -> !found.isEmpty())
                        .distinct()
                        .count()));
    Map<Path, Integer> rowOf = new HashMap<>();
    List<String> absent = new ArrayList<>();
    for (int row = 0; row < table.rows(); row++) {
      Set<Path> found = find(spellings, names.text(row));
      if (found.size() > 1) {
        throw new InputException(
            "%s: '%s' could be any of %s; give its path within %s.",
            table.place(row), names.text(row), found, root);
      }
      if (found.isEmpty()) {
        absent.add(names.text(row));
        continue;
      }
      Integer earlier = rowOf.put(found.iterator().next(), row);
      if (earlier != null) {
        throw new InputException(
            "%s names '%s' again, after %s; give each image one row.",
            table.place(row), names.text(row), table.place(earlier));
      }
    }
    if (rowOf.isEmpty()) {
      throw new InputException(
          "No column of %s names an image in %s, such as '%s'; give a column of file names.",
          path, root, images.get(0).getFileName());
    }
    if (!absent.isEmpty()) {
      listener.warning(
          absent.size()
              + " rows of "
              + path
              + " name no image in "
              + root
              + ": "
              + ImageFilesReader.some(absent)
              + ".");
    }
    List<Path> unlisted = images.stream().filter(image -> !rowOf.containsKey(image)).toList();
    if (!unlisted.isEmpty()) {
      listener.warning(
          "Left out "
              + unlisted.size()
              + " images that "
              + path
              + " does not name: "
              + ImageFilesReader.some(unlisted)
              + ".");
    }
    images.stream()
        .filter(rowOf::containsKey)
        .forEach(
            image -> {
              files.add(image);
              rows.add(rowOf.get(image));
            });
  }

  /** The images that it names, in the folder's order. */
  List<Path> files() {
    return files;
  }

  /** Its rows for those images. */
  Table columns() {
    return table.select(rows.stream().mapToInt(row -> row).toArray());
  }

  /**
   * Their labels: the target's column, or else one-hot columns, or else the first column that has
   * no other use.
   */
  List<String> labels(Options options, Listener listener) {
    Set<String> taken =
        Stream.of(Option.WEIGHT_COLUMN, Option.GROUP, Option.NOISE_COLUMN)
            .flatMap(option -> options.get(option).stream())
            .collect(Collectors.toSet());
    List<Column> free =
        columns().columns().stream()
            .filter(
                column ->
                    !column.name().equals(names.name())
                        && !taken.contains(column.name())
                        && !column.name().startsWith("Unnamed: "))
            .toList();
    if (free.isEmpty()) {
      throw new InputException("%s has only file names; add a column of labels or numbers.", path);
    }
    List<String> wanted = options.get(Option.TARGET).orElse(List.of("label"));
    Optional<Column> asked =
        free.stream().filter(column -> wanted.contains(column.name())).findFirst();
    Optional<int[]> hot = asked.isPresent() ? Optional.empty() : OneHot.classes(free);
    if (hot.isPresent()) {
      return IntStream.of(hot.get()).mapToObj(j -> free.get(j).name()).toList();
    }
    Column column = asked.orElse(free.get(0));
    if (asked.isEmpty() && free.size() > 1) {
      listener.note(
          "The labels are column '"
              + column.name()
              + "' of "
              + path
              + " (train's --target changes that).");
    }
    return IntStream.range(0, column.size())
        .mapToObj(row -> Cells.trim(column.text(row)))
        .map(cell -> Cells.isGap(cell) ? "" : cell)
        .toList();
  }

  /**
   * Each image under its path in the folder, with and without its ending, and under its bare name.
   */
  private static Map<String, Set<Path>> spellings(Path root, List<Path> images) {
    Map<String, Set<Path>> spellings = new HashMap<>();
    for (Path image : images) {
      for (String name :
          List.of(
              plain(root.relativize(image).toString()),
              plain(String.valueOf(image.getFileName())))) {
        for (String spelling : List.of(name, name.replaceFirst("\\.[^./]*$", ""))) {
          spellings.computeIfAbsent(spelling, key -> new TreeSet<>()).add(image);
        }
      }
    }
    return spellings;
  }

  /** A path may start above the folder, so its leading parts are dropped until it fits. */
  private static Set<Path> find(Map<String, Set<Path>> spellings, String cell) {
    String name = plain(Cells.trim(cell));
    while (!spellings.containsKey(name) && name.contains("/")) {
      name = name.substring(name.indexOf('/') + 1);
    }
    return spellings.getOrDefault(name, Set.of());
  }

  private static String plain(String name) {
    return Normalizer.normalize(name.replace('\\', '/'), Normalizer.Form.NFC);
  }
}
