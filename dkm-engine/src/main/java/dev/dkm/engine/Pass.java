package dev.dkm.engine;

import dev.dkm.api.internal.Op;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Shape;
import dev.dkm.engine.graph.Graphs;
import dev.dkm.engine.internal.compute.Compute;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One streaming pass: each tile of examples goes through all the steps in one thread's buffers.
 * Between calls of {@link #load}, any number of threads may call {@link #rows}.
 */
public final class Pass<A> {
  private final Compute<A> compute;
  private final int tile;
  private final List<Expr> results;
  private final StepSequence<A> sequence;
  private final List<Expr> leaves;
  private final List<Expr> inputs;

  /** The values that tiles take from their own rows of a shared matrix, which is not copied. */
  private final List<Expr> unstacked;

  private final Map<Expr, double[]> loaded = new HashMap<>();
  private final Map<Expr, A> shared = new HashMap<>();
  private final BlockingQueue<Lane> idle;

  Pass(Compute<A> compute, List<Expr> results, Predicate<Expr> isGiven, Backend backend) {
    this.compute = compute;
    this.tile = backend.tile();
    this.results = results;
    this.sequence =
        new StepSequence<>(
            compute,
            results,
            isGiven.or(Pass::isUnstacked),
            tile,
            Workers.SERIAL,
            (node, in, out) -> DataSteps.of(compute, node, in, out));
    this.leaves =
        sequence.given.stream()
            .filter(expr -> !expr.shape().isShared() && !isUnstacked(expr))
            .toList();
    this.unstacked = sequence.given.stream().filter(Pass::isUnstacked).toList();
    List<Expr> whole = sequence.given.stream().filter(expr -> expr.shape().isShared()).toList();
    this.inputs =
        Stream.concat(whole.stream(), unstacked.stream().map(expr -> expr.node().input(0)))
            .distinct()
            .toList();
    this.idle =
        new ArrayBlockingQueue<>(
            Math.max(backend.workers().count(), Runtime.getRuntime().availableProcessors()));
    whole.forEach(input -> shared.put(input, compute.allocate(input.shape().size())));
  }

  /** The shared values that the tiles read. */
  public List<Expr> inputs() {
    return inputs;
  }

  /** What the tiles compute. */
  public List<Expr> results() {
    return results;
  }

  /** Those of the products and convolutions, for each example. */
  public double multiplyAdds() {
    return Graphs.order(results, sequence.given::contains).stream()
        .filter(expr -> !sequence.given.contains(expr))
        .mapToDouble(expr -> MultiplyAdds.of(expr.node()))
        .sum();
  }

  /** Whether {@link #load} could take these arrays, as a program's own run passes them. */
  public boolean accepts(List<double[]> values) {
    return inputs.stream()
        .map(input -> input.shape().size() + Compute.SLACK)
        .toList()
        .equals(values.stream().map(value -> value.length).toList());
  }

  /** Takes the value of each of {@link #inputs}, and packs the weights among them. */
  public void load(List<double[]> values, Workers workers) {
    IntStream.range(0, unstacked.isEmpty() ? 0 : inputs.size())
        .forEach(i -> loaded.put(inputs.get(i), values.get(i)));
    workers.forEach(
        shared.size(),
        (worker, i) -> {
          int size = inputs.get(i).shape().size();
          compute.load(values.get(i), 0, size, Graphs.at(shared, inputs.get(i)), 0, size, size);
        });
    Lane lane = borrow();
    workers.forEach(
        sequence.steps.size(), (worker, i) -> sequence.steps.get(i).prepare(lane.frame.of(worker)));
    release(lane);
  }

  /** Adds every tile's sums to the totals in tile order, so that threads change no bit. */
  public void sum(Feed feed, Workers workers, List<double[]> totals) {
    Totals ordered = new Totals(totals);
    workers.forEach(
        tiles(feed),
        (worker, index) -> {
          try {
            Lane lane = borrow();
            lane.frame.totals = ordered;
            lane.run(feed, index);
            release(lane);
          } catch (RuntimeException | Error e) {
            ordered.abandon();
            throw e;
          }
        });
  }

  /** Each data result, as [example, position, column]. */
  public List<double[]> rows(Feed feed, Workers workers) {
    List<double[]> all =
        results.stream()
            .map(result -> new double[Math.multiplyExact(feed.size(), result.shape().size())])
            .toList();
    workers.forEach(
        tiles(feed),
        (worker, index) -> {
          Lane lane = borrow();
          lane.run(feed, index);
          for (int i = 0; i < results.size(); i++) {
            lane.read(i, all.get(i), index * tile);
          }
          release(lane);
        });
    return all;
  }

  private static boolean isUnstacked(Expr expr) {
    return expr.node().op() == Op.UNSTACK;
  }

  private int tiles(Feed feed) {
    return (feed.size() + tile - 1) / tile;
  }

  private Lane borrow() {
    Lane lane = idle.poll();
    return lane != null ? lane : new Lane();
  }

  /**
   * A lane that finds the pool full is dropped, which bounds the memory that a burst leaves behind.
   */
  private void release(Lane lane) {
    idle.offer(lane);
  }

  /** One thread's share of the memory. */
  private final class Lane {
    final Frame<A> frame = sequence.newFrame(shared);
    final double[] values =
        new double[leaves.stream().mapToInt(leaf -> leaf.shape().size()).max().orElse(0)];
    final Feed.Scratch scratch = new Feed.Scratch(values.length);
    final int[] leafSlots = leaves.stream().mapToInt(sequence::slot).toArray();

    void run(Feed feed, int index) {
      int n = Math.min(tile, feed.size() - index * tile);
      frame.examples = n;
      frame.tile = index;
      frame.first = index * tile;
      for (int i = 0; i < leafSlots.length; i++) {
        Shape shape = leaves.get(i).shape();
        for (int example = 0; example < n; example++) {
          feed.fill(leaves.get(i), index * tile + example, values, scratch);
          compute.load(
              values,
              0,
              shape.size(),
              frame.get(leafSlots[i]),
              example * shape.columns(),
              shape.columns(),
              n * shape.columns());
        }
      }
      for (int i = 0; i < unstacked.size(); i++) {
        Expr rows = unstacked.get(i);
        int size = n * rows.columns();
        compute.load(
            Graphs.at(loaded, rows.node().input(0)),
            frame.first * rows.columns(),
            size,
            frame.get(sequence.slot(rows)),
            0,
            size,
            size);
      }
      for (int i = 0; i < sequence.steps.size(); i++) {
        sequence.steps.get(i).run(frame);
      }
    }

    void read(int i, double[] into, int firstExample) {
      Shape shape = results.get(i).shape();
      int columns = shape.columns();
      A values = frame.get(sequence.slot(results.get(i)));
      if (shape.size() == columns) {
        compute.addTo(into, firstExample * columns, values, frame.examples * columns);
        return;
      }
      for (int row = 0; row < frame.rows(shape); row++) {
        int at =
            (firstExample + row % frame.examples) * shape.size() + row / frame.examples * columns;
        for (int j = 0; j < columns; j++) {
          into[at + j] = compute.get(values, row * columns + j);
        }
      }
    }
  }
}
