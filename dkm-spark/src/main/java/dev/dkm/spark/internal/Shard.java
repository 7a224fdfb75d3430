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
import java.util.stream.IntStream;

/**
 * One partition's preprocessed rows, addressed by their ids in the whole data. Of P shards, each
 * has every Pth group of {@link #GROUP} ids.
 */
public final class Shard implements Serializable {
  /** Rows that stay together. */
  public static final int GROUP = Architecture.IMAGE_TILE;

  @Serial private static final long serialVersionUID = 1;
  private static final double WHITE = 255;

  private final int index;
  private final int shards;

  /** For each group: a table's features or else pixels, the targets and the side columns. */
  private final List<double[]> features = new ArrayList<>();

  private final List<byte[]> pixels = new ArrayList<>();
  private final List<double[]> targets = new ArrayList<>();
  private final List<double[]> sides = new ArrayList<>();
  private int size;
  private int width;

  /** A byte b stands for the feature {@code (b / 255 - black) / range}. */
  private double black;

  private double range = 1;

  /** An empty shard. */
  public Shard(int index, int shards) {
    this.index = index;
    this.shards = shards;
  }

  static int groups(int ids) {
    return (ids + GROUP - 1) / GROUP;
  }

  /** Its place among the shards. */
  public int index() {
    return index;
  }

  /**
   * Appends whole groups, in order of their ids; only the data's last group may be short.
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
    for (int row = 0; row < data.rows(); row++, size++) {
      if (size % GROUP == 0) {
        features.add(new double[bytes.isPresent() ? 0 : GROUP * x.length]);
        pixels.add(new byte[bytes.isPresent() ? GROUP * x.length : 0]);
        targets.add(new double[GROUP * y.length]);
        sides.add(new double[GROUP * sideCount]);
      }
      for (int side = 0; side < sideCount; side++) {
        sides.get(size / GROUP)[size % GROUP * sideCount + side] = examples.side(row, side);
      }
      examples.features(row, x);
      examples.targets(row, y);
      System.arraycopy(y, 0, targets.get(size / GROUP), size % GROUP * y.length, y.length);
      if (bytes.isPresent()) {
        for (int i = 0; i < x.length; i++) {
          pixels.get(size / GROUP)[size % GROUP * x.length + i] =
              (byte) Math.round(WHITE * scaling.decode(x[i]));
        }
      } else {
        System.arraycopy(x, 0, features.get(size / GROUP), size % GROUP * x.length, x.length);
      }
    }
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
            .filter(group -> group % shards == index)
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
      copy(features, id, into);
      byte[] bytes = pixels.get(id / GROUP / shards);
      for (int i = 0; i < bytes.length / GROUP; i++) {
        into[i] = (bytes[id % GROUP * width + i] & 255) / WHITE / range - black / range;
      }
    }

    @Override
    public void targets(int id, double[] into) {
      copy(targets, id, into);
    }

    @Override
    public double side(int id, int side) {
      double[] group = sides.get(id / GROUP / shards);
      return group[id % GROUP * (group.length / GROUP) + side];
    }

    private void copy(List<double[]> groups, int id, double[] into) {
      double[] group = groups.get(id / GROUP / shards);
      System.arraycopy(group, id % GROUP * (group.length / GROUP), into, 0, group.length / GROUP);
    }
  }
}
