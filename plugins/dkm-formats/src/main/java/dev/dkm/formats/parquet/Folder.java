package dev.dkm.formats.parquet;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.data.Lines;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files that make up one table. */
final class Folder {
  private static final int DEEPEST = 16;
  private static final Pattern TRAIN = Pattern.compile("(?i)(^|[/\\\\=_.-])train(ing)?[/\\\\_.-]");
  private static final Pattern TEST = Pattern.compile("(?i)(^|[/\\\\=_.-])test(ing)?[/\\\\_.-]");
  private static final Pattern VALIDATION =
      Pattern.compile("(?i)(^|[/\\\\=_.-])val(id(ation)?)?[/\\\\_.-]");

  private Folder() {}

  static boolean isParquet(Path file) {
    return Lines.start(file).matches("(?s)PAR[1E][\\x00-\\x15].*");
  }

  /** All files in order of name, without those that writers hide behind a dot or an underscore. */
  static Stream<Path> files(Path path) {
    return files(path, DEEPEST);
  }

  /** Those of the half that is wanted, where there are two. */
  static List<Path> parts(Path path, Options options, Listener listener) {
    if (Files.exists(path.resolve("_delta_log"))) {
      throw new InputException(
          "%s is a Delta table, whose folder also holds rows that were deleted; write it out as"
              + " plain Parquet.",
          path);
    }
    List<Path> all =
        files(path).filter(file -> file.equals(path) || file.toFile().length() > 0).toList();
    for (Path file : all) {
      if (!file.equals(path) && !isParquet(file)) {
        throw new InputException(
            "%s is no Parquet file, and lies among the parts in %s; move it, or give one file.",
            file, path);
      }
    }
    List<List<Path>> halves =
        Stream.of(TRAIN, TEST, VALIDATION)
            .map(
                name ->
                    all.stream()
                        .filter(file -> name.matcher(path.relativize(file).toString()).find())
                        .toList())
            .filter(half -> !half.isEmpty())
            .toList();
    if (halves.size() < 2 || halves.stream().mapToInt(List::size).sum() != all.size()) {
      return all;
    }
    List<Path> half =
        halves.get(options.get(Option.SPLIT).filter("test"::equals).isPresent() ? 1 : 0);
    listener.note(
        "Reading "
            + half.size()
            + " of the "
            + all.size()
            + " files in "
            + path
            + ", from "
            + path.relativize(half.get(0))
            + " on (--split changes that).");
    return half;
  }

  /** The values that the {@code key=value} folders above a part give all its rows. */
  static Map<String, String> keys(Path root, Path file) {
    Map<String, String> keys = new LinkedHashMap<>();
    for (Path folder :
        root.relativize(
            file.resolveSibling(root.equals(file) ? String.valueOf(file.getFileName()) : ""))) {
      String[] pair = folder.toString().split("=", 2);
      if (pair.length == 2) {
        keys.put(
            decoded(pair[0]), pair[1].equals("__HIVE_DEFAULT_PARTITION__") ? "" : decoded(pair[1]));
      }
    }
    return keys;
  }

  private static String decoded(String name) {
    return URLDecoder.decode(
        name.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), StandardCharsets.UTF_8);
  }

  private static Stream<Path> files(Path path, int depth) {
    String[] names = path.toFile().list();
    return names == null
        ? Stream.of(path)
        : Stream.of(names)
            .filter(name -> depth > 0 && (!name.matches("[._].*") || name.contains("=")))
            .sorted()
            .flatMap(name -> files(path.resolve(name), depth - 1));
  }
}
