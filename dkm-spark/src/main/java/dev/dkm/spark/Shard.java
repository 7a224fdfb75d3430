package dev.dkm.spark;

import dev.dkm.api.Listener;
import dev.dkm.api.data.Dataset;
import dev.dkm.core.internal.data.Encoder;
import dev.dkm.core.internal.data.Examples;
import dev.dkm.core.internal.data.Streamable;
import dev.dkm.core.internal.network.Architecture;
import java.io.Serial;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * One partition's preprocessed rows, addressed by their ids in the whole data. Of P shards, each
 * has every Pth group of {@link #GROUP} ids.
 */
final class Shard implements Streamable, Serializable {
  static final int GROUP = Architecture.IMAGE_TILE;
  @Serial private static final long serialVersionUID = 1;
  private static final double WHITE = 255;

  final int index;
  private final int shards;

  /** For each group: a table's features or else pixels, and the targets. */
  private final List<double[]> features = new ArrayList<>();

  private final List<byte[]> pixels = new ArrayList<>();
  private final List<double[]> targets = new ArrayList<>();
  private int size;

  Shard(int index, int shards) {
    this.index = index;
    this.shards = shards;
  }

  /** Appends whole groups, in order of their ids; only the data's last group may be short. */
  void add(Dataset data, Encoder encoder) {
    Examples examples = encoder.encode(data, Listener.SILENT);
    double[] x = new double[encoder.features().size()];
    double[] y = new double[encoder.targets().outputs()];
    for (int row = 0; row < data.rows(); row++, size++) {
      if (size % GROUP == 0) {
        features.add(new double[encoder.takesImages() ? 0 : GROUP * x.length]);
        pixels.add(new byte[encoder.takesImages() ? GROUP * x.length : 0]);
        targets.add(new double[GROUP * y.length]);
      }
      examples.features(row, x);
      examples.targets(row, y);
      System.arraycopy(y, 0, targets.get(size / GROUP), size % GROUP * y.length, y.length);
      if (encoder.takesImages()) {
        for (int i = 0; i < x.length; i++) {
          pixels.get(size / GROUP)[size % GROUP * x.length + i] = (byte) Math.round(WHITE * x[i]);
        }
      } else {
        System.arraycopy(x, 0, features.get(size / GROUP), size % GROUP * x.length, x.length);
      }
    }
  }

  boolean holds(int group) {
    return group % shards == index;
  }

  @Override
  public void features(int id, double[] into) {
    copy(features, id, into);
    byte[] bytes = pixels.get(id / GROUP / shards);
    for (int i = 0, width = bytes.length / GROUP; i < width; i++) {
      into[i] = (bytes[id % GROUP * width + i] & 255) / WHITE;
    }
  }

  @Override
  public void targets(int id, double[] into) {
    copy(targets, id, into);
  }

  private void copy(List<double[]> groups, int id, double[] into) {
    double[] group = groups.get(id / GROUP / shards);
    System.arraycopy(group, id % GROUP * (group.length / GROUP), into, 0, group.length / GROUP);
  }
}
