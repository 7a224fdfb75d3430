package dev.dkm.spark;

import dev.dkm.api.InputException;
import java.io.Serial;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;

/** What one reading of all rows shows, and a sample can miss. */
final class Sweep implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  /** Far more than the features and classes that a model may have. */
  private static final int MOST_TRAITS = 100_000;

  private final Map<Trait, Long> traits = new HashMap<>();
  private final double[] lows = filled(Double.POSITIVE_INFINITY);
  private final double[] highs = filled(Double.NEGATIVE_INFINITY);

  private Sweep() {}

  static Sweep of(KeyedRows rows, Layout layout, boolean classes) {
    Row first = rows.first();
    List<DataType> types = rows.types();
    Sweep all =
        rows.blocks()
            .mapPartitions(
                part -> List.of(of(part, new RowReader(types), first, layout, classes)).iterator())
            .treeReduce(Sweep::add);
    if (all.traits.size() == MOST_TRAITS) {
      throw new InputException(
          "The DataFrame has %d or more classes and inputs that vary; use fewer, or DkmRegressor"
              + " for a measured label.",
          MOST_TRAITS / 2);
    }
    return all;
  }

  private static Sweep of(
      Iterator<Block> blocks, RowReader reader, Row first, Layout layout, boolean classes) {
    Sweep sweep = new Sweep();
    int label = first.size() - 2;
    // A vector or an image has traits of its own. Other cells are seldom made.
    int plain = layout.inputs() instanceof ColumnInputs ? 0 : 1;
    long[] gaps = new long[label + 1];
    Arrays.fill(gaps, Census.KEYS);
    long[] differing = gaps.clone();
    while (blocks.hasNext()) {
      for (UnsafeRow row : blocks.next().rows()) {
        long key = Block.key(row);
        if (plain > 0) {
          layout.inputs().traits(first, reader.row(row), trait -> sweep.keep(trait, key));
        }
        for (int at = plain; at <= label; at++) {
          if (reader.isGap(row, at)) {
            gaps[at] = Math.min(gaps[at], key);
          } else if (key < differing[at] && !Objects.equals(first.get(at), reader.cell(row, at))) {
            differing[at] = key;
          }
        }
        Object value = reader.cell(row, label);
        if (classes) {
          sweep.keep(new Trait(Trait.Kind.CLASS, 0, String.valueOf(value)), key);
        } else {
          double number = Field.number(value);
          sweep.widen(Census.bin(key), number, number);
        }
      }
    }
    for (int at = plain; at <= label; at++) {
      sweep.keep(new Trait(Trait.Kind.CELL_GAP, at, ""), gaps[at]);
      sweep.keep(new Trait(Trait.Kind.CELL_DIFFERS, at, ""), differing[at]);
    }
    return sweep;
  }

  /** Each trait that a row has, and the key of the first such row. */
  Map<Trait, Long> traits() {
    return traits;
  }

  /** A regression's lowest label, from one of the census's bins up to another. */
  double low(int from, int to) {
    return Arrays.stream(lows, from, to).min().orElseThrow();
  }

  double high(int from, int to) {
    return Arrays.stream(highs, from, to).max().orElseThrow();
  }

  private Sweep add(Sweep other) {
    other.traits.forEach(this::keep);
    for (int bin = 0; bin < Census.BINS; bin++) {
      widen(bin, other.lows[bin], other.highs[bin]);
    }
    return this;
  }

  private void keep(Trait trait, long key) {
    if (key < traits.getOrDefault(trait, Census.KEYS) && traits.size() < MOST_TRAITS) {
      traits.put(trait, key);
    }
  }

  private void widen(int bin, double low, double high) {
    lows[bin] = Math.min(lows[bin], low);
    highs[bin] = Math.max(highs[bin], high);
  }

  private static double[] filled(double value) {
    double[] bins = new double[Census.BINS];
    Arrays.fill(bins, value);
    return bins;
  }
}
