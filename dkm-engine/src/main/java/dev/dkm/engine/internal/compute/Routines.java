package dev.dkm.engine.internal.compute;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The process's loops and tiles of one precision. Each is made once, and any thread may call it.
 */
public final class Routines<A> {
  /** Operations on elements that take a plain routine about as long as compiling takes. */
  private static final long LOOP_PATIENCE = 100_000_000;

  private static final long TILE_PATIENCE = 4_000_000;

  /** The same for a general tile, beside one that knows its strides. */
  private static final long STEP_PATIENCE = 4_000_000_000L;

  /** What a call costs the interpreter for each term and row, in elements. */
  private static final int ROW_COST = 8;

  private final Compute<A> compute;
  private final Map<List<?>, Consumer<Operands<A>>> loops = new ConcurrentHashMap<>();
  private final Map<Strides, Tiles<A>> tiles = new ConcurrentHashMap<>();
  private volatile @Nullable Consumer<Operands<A>> laneSums;

  /** Register tiles by their vectors and height, which is a power of two. */
  record Tiles<A>(Strides strides, List<Tiered<Tile<A>>> all) {
    /** The tallest, which leaves registers for the operands. */
    static int height(int vectors) {
      return Math.min(8, Processor.REGISTERS / 2 / vectors);
    }

    Tiered<Tile<A>> get(int height, int vectors) {
      return all.get(2 * Integer.numberOfTrailingZeros(height) + vectors - 1);
    }
  }

  Routines(Compute<A> compute) {
    this.compute = compute;
  }

  /**
   * A loop that may write past the end of each row, as far as the end of a vector. Later rows
   * overwrite that.
   */
  public Consumer<Operands<A>> loop(Formula formula) {
    return loops.computeIfAbsent(
        List.of(formula.terms(), formula.ragged()),
        key -> {
          Interpreter<A> interpreter = compute.interpreter(formula);
          boolean vector = formula.terms().stream().allMatch(term -> term.code().hasVectorCode());
          return new Tiered<>(
              operands -> interpreter.run(operands, 0),
              operands ->
                  (long) formula.terms().size() * operands.rows * (operands.columns + ROW_COST),
              vector ? LOOP_PATIENCE : 0,
              () -> LoopCode.candidate(compute, formula));
        });
  }

  /** A loop without sums that writes nothing past the end of a row. */
  public Consumer<Operands<A>> exactLoop(Formula formula) {
    Consumer<Operands<A>> loop = loop(formula);
    Interpreter<A> interpreter = compute.interpreter(formula);
    return operands -> {
      int columns = operands.columns;
      int whole = columns & -operands.lanes;
      if (whole > 0) {
        loop.accept(operands.size(operands.rows, whole));
      }
      if (whole < columns) {
        interpreter.run(operands.size(operands.rows, columns), whole);
      }
    };
  }

  /**
   * Replaces the first {@code rows} elements at place 0 by the sums of the {@code rows} vectors
   * there.
   */
  public Consumer<Operands<A>> laneSums() {
    Consumer<Operands<A>> sums = laneSums;
    if (sums == null) {
      sums =
          new Tiered<>(
              compute::sumLanes,
              operands -> 4L * operands.rows * operands.lanes,
              LOOP_PATIENCE,
              () -> LaneSums.candidate(compute));
      laneSums = sums;
    }
    return sums;
  }

  /** Starts on the tiles that any training needs. */
  public void warmUp() {
    tiles(Strides.ANY).get(Tiles.height(2), 2).start();
    tiles(Strides.ANY).get(Tiles.height(1), 1).start();
  }

  Tiles<A> tiles(Strides strides) {
    if (!tiles.containsKey(strides)) {
      List<Tiered<Tile<A>>> all = new ArrayList<>();
      for (int height = 1; height <= Tiles.height(1); height *= 2) {
        all.add(tile(height, 1, strides));
        all.add(tile(height, 2, strides));
      }
      tiles.putIfAbsent(strides, new Tiles<>(strides, all));
    }
    return Objects.requireNonNull(tiles.get(strides));
  }

  private Tiered<Tile<A>> tile(int height, int vectors, Strides strides) {
    boolean general = strides.are(0, 0, 0);
    return new Tiered<>(
        general ? compute::multiply : tiles(Strides.ANY).get(height, vectors),
        tile -> (long) tile.rows * (tile.to - tile.from) * Math.max(4, tile.columns),
        general ? TILE_PATIENCE : STEP_PATIENCE,
        () -> TileCode.candidate(compute, height, vectors, strides));
  }
}
