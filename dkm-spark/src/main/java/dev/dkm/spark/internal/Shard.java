package dev.dkm.spark.internal;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.files.format.EncoderEntry;
import dev.dkm.files.format.Headers;
import dev.dkm.network.trace.Architecture;
import java.io.Serial;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * One partition's preprocessed rows, addressed by their ids in the whole data. It has a run of
 * whole groups of {@link #GROUP} ids.
 */
public final class Shard implements Serializable {
  /** Rows that stay together. */
  public static final int GROUP = Architecture.IMAGE_TILE;

  @Serial private static final long serialVersionUID = 1;
  private static final double WHITE = 255;

  private final int index;
  private final int firstGroup;

  private final List<Chunk> chunks = new ArrayList<>();

  /** The rows in each chunk but the last. */
  private int each;

  private int size;
  private int width;

  /** A byte b stands for the feature {@code (b / 255 - black) / range}. */
  private double black;

  private double range = 1;

  /** Some rows: a table's features or else pixels, the targets and the side columns. */
  @SuppressWarnings("ArrayRecordComponent") // Nothing changes them once they are filled.
  private record Chunk(int rows, double[] features, byte[] pixels, double[] targets, double[] sides)
      implements Serializable {}

  /** An empty shard. */
  public Shard(int index, int firstGroup) {
    this.index = index;
    this.firstGroup = firstGroup;
  }

  /** Those that so many ids make. */
  public static int groups(int ids) {
    return (ids + GROUP - 1) / GROUP;
  }

  /** Its place among the shards. */
  public int index() {
    return index;
  }

  /**
   * Appends rows in order of their ids: as many each time, or the last time fewer.
   *
   * @param preprocessing from {@link Executors#shards}
   */
  public void add(Dataset data, byte[] preprocessing) {
    Encoder encoder = Encoder.of(Headers.read(preprocessing, EncoderEntry.class), Host.registry());
    Optional<Scaling> bytes = encoder.encoding().byteScaling();
    Scaling scaling = bytes.orElse(Scaling.NONE);
    black = scaling.mean();
    range = scaling.sd();
    width = encoder.features().size();
    int sideCount = encoder.sides().size();
    Rows examples = examples(encoder, data);
    double[] x = new double[encoder.features().size()];
    double[] y = new double[encoder.targets().outputs()];
    int rows = data.rows();
    Chunk chunk =
        new Chunk(
            rows,
            new double[bytes.isPresent() ? 0 : rows * width],
            new byte[bytes.isPresent() ? rows * width : 0],
            new double[rows * y.length],
            new double[rows * sideCount]);
    for (int row = 0; row < rows; row++) {
      for (int side = 0; side < sideCount; side++) {
        chunk.sides[row * sideCount + side] = examples.side(row, side);
      }
      examples.features(row, x);
      examples.targets(row, y);
      System.arraycopy(y, 0, chunk.targets, row * y.length, y.length);
      if (bytes.isPresent()) {
        for (int i = 0; i < width; i++) {
          chunk.pixels[row * width + i] = (byte) Math.round(WHITE * scaling.decode(x[i]));
        }
      } else {
        System.arraycopy(x, 0, chunk.features, row * width, width);
      }
    }
    chunks.add(chunk);
    each = Math.max(each, rows);
    size += rows;
  }

  /** Rows that are numbered cannot be left out, so each must have its target. */
  private static Rows examples(Encoder encoder, Dataset data) {
    Rows examples = encoder.encode(data, Listener.SILENT);
    if (IntStream.range(0, data.rows()).anyMatch(row -> Double.isNaN(examples.target(row, 0)))) {
      throw new InputException(
          "Column '%s' has labels that are read as gaps; drop those rows.",
          encoder.targets().names().get(0));
    }
    return examples;
  }

  /** The sums over those of the rows asked for that it holds; no arrays if it holds none. */
  public double[][] answer(PassRequest request) {
    boolean all = request.groups.length == 0;
    // A minibatch has whole groups only, so there the short last group repeats its own rows.
    int[] rows =
        (all ? IntStream.range(0, groups(request.ids)) : IntStream.of(request.groups))
            .filter(group -> group >= firstGroup && group - firstGroup < groups(size))
            .flatMap(
                group -> {
                  int first = group * GROUP;
                  int filled = Math.min(GROUP, request.ids - first);
                  return IntStream.range(0, all ? filled : GROUP).map(i -> first + i % filled);
                })
            .toArray();
    return rows.length == 0 ? new double[0][] : Host.sum(request, new Source(), rows);
  }

  /** The rows by their ids, with only what a step reads. */
  private final class Source implements Rows {
    @Override
    public int size() {
      return Integer.MAX_VALUE;
    }

    @Override
    public int width() {
      return width;
    }

    @Override
    public List<InputColumn> columns() {
      return List.of();
    }

    @Override
    public double target(int id, int index) {
      throw new UnsupportedOperationException();
    }

    @Override
    public double weight(int id) {
      throw new UnsupportedOperationException();
    }

    @Override
    public double side(int id, int side, double level) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void features(int id, double[] into) {
      copy(Chunk::features, id, into);
      byte[] bytes = chunk(id).pixels;
      for (int i = 0, at = within(id) * width; i < width && bytes.length > 0; i++) {
        into[i] = (bytes[at + i] & 255) / WHITE / range - black / range;
      }
    }

    @Override
    public void targets(int id, double[] into) {
      copy(Chunk::targets, id, into);
    }

    @Override
    public double side(int id, int side) {
      Chunk chunk = chunk(id);
      return chunk.sides[within(id) * (chunk.sides.length / chunk.rows) + side];
    }

    private void copy(Function<Chunk, double[]> part, int id, double[] into) {
      Chunk chunk = chunk(id);
      double[] values = part.apply(chunk);
      int length = values.length / chunk.rows;
      System.arraycopy(values, within(id) * length, into, 0, length);
    }

    private Chunk chunk(int id) {
      return chunks.get((id - firstGroup * GROUP) / each);
    }

    private int within(int id) {
      return (id - firstGroup * GROUP) % each;
    }
  }
}
