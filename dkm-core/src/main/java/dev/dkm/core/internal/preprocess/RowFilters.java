package dev.dkm.core.internal.preprocess;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Picks;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Leaves out the rows that cannot be trained on or scored, and says so. */
public final class RowFilters {
  private RowFilters() {}

  /** Those within any limit that have a target and a weight. */
  static Dataset usable(
      Dataset data, List<String> targets, Options options, int edition, Listener listener) {
    return weighted(
        labelled(limited(data, options), targets, edition, listener), options, listener);
  }

  /**
   * The rows in which any of these columns is filled; under edition 1 of the encoding, all of them.
   */
  static Dataset labelled(Dataset data, List<String> names, int edition, Listener listener) {
    Table table = data.table();
    List<ColumnText> columns = names.stream().map(name -> new ColumnText(table, name)).toList();
    return keeping(
        data,
        row ->
            columns.stream().filter(column -> !column.label(row).isEmpty()).count()
                >= (edition > 1 ? 1 : names.size()),
        table.links().isEmpty()
            ? "with no target"
            : "with no target, but for their links and columns",
        listener);
  }

  /** A table's rows in which none of these columns is filled, if there are any. */
  public static Optional<Table> unlabelled(Dataset data, List<String> names) {
    Table table = data.table();
    List<ColumnText> columns = names.stream().map(name -> new ColumnText(table, name)).toList();
    return Optional.of(
            IntStream.range(0, table.rows())
                .filter(row -> columns.stream().allMatch(column -> column.label(row).isEmpty()))
                .toArray())
        .filter(rows -> rows.length > 0)
        .map(table::select);
  }

  /** The rows whose label is one of these classes. */
  public static Dataset withClasses(Dataset data, String name, List<String> classes) {
    ColumnText column = new ColumnText(data.table(), name);
    Set<String> keys = classes.stream().map(ColumnText::loose).collect(Collectors.toSet());
    return data.select(
        IntStream.range(0, data.rows())
            .filter(row -> keys.contains(ColumnText.loose(column.label(row))))
            .toArray());
  }

  static Dataset limited(Dataset data, Options options) {
    int limit = options.get(Option.LIMIT).orElse(Integer.MAX_VALUE);
    // Files in folders are sorted by class, so the first ones would all be alike.
    return limit >= data.rows()
        ? data
        : data.select(
            data instanceof Table
                ? IntStream.range(0, limit).toArray()
                : Picks.thin(data.rows(), limit));
  }

  private static Dataset weighted(Dataset data, Options options, Listener listener) {
    return options
        .get(Option.WEIGHT_COLUMN)
        .map(name -> new ColumnText(data.table(), name).numbers())
        .map(weights -> keeping(data, row -> weights[row] != 0, "of weight 0", listener))
        .orElse(data);
  }

  private static Dataset keeping(
      Dataset data, IntPredicate wanted, String reason, Listener listener) {
    int[] kept = IntStream.range(0, data.rows()).filter(wanted).toArray();
    if (kept.length == data.rows()) {
      return data;
    }
    int first =
        IntStream.range(0, kept.length).filter(i -> kept[i] != i).findFirst().orElse(kept.length);
    listener.note(
        "Left out "
            + ColumnText.rows(data.rows() - kept.length)
            + " "
            + reason
            + " (first: "
            + data.table().place(first)
            + ").");
    return data.select(kept);
  }
}
