package dev.dkm.conv;

import dev.dkm.api.Explanation;
import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.advice.Adviser;
import dev.dkm.api.spi.advice.OpenModel;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.RowsView;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Explains images by the Shapley values of a grid of regions. One that is left out has the image's
 * mean colour. Each path uncovers all regions in turn, so the effects add up exactly.
 */
final class Regions implements Adviser {

  /** The regions along the longer side. */
  private static final int SIDE = 6;

  private static final int PATHS = 12;

  @Override
  public Optional<List<Explanation>> explain(OpenModel model, Dataset data) {
    if (!model.schema().spatial()) {
      return Optional.empty();
    }
    Shape shape = model.schema().features();
    int longer = Math.max(shape.height(), shape.width());
    int down =
        Math.min(shape.height(), Math.max(1, Math.round((float) SIDE * shape.height() / longer)));
    int across =
        Math.min(
            shape.width(),
            down == 1 ? 4 * SIDE : Math.max(1, Math.round((float) SIDE * shape.width() / longer)));
    int count = down * across;
    int[] regions =
        IntStream.range(0, shape.size())
            .map(at -> at / shape.columns())
            .map(
                p ->
                    p / shape.width() * down / shape.height() * across
                        + p % shape.width() * across / shape.width())
            .toArray();
    // Each region's turn on each path. Every other path is the one before it, backwards.
    List<int[]> turns =
        IntStream.range(0, PATHS)
            .mapToObj(
                path ->
                    IntStream.of(KeyedRandom.of(path / 2, "regions").permutation(count))
                        .map(turn -> path % 2 == 0 ? turn : count - 1 - turn)
                        .toArray())
            .toList();
    Rows images = model.encode(data);
    Predictions whole = model.predict(images);
    int targets = model.schema().targets().size();
    double[][][] values = new double[targets][images.size()][];
    for (int row = 0; row < images.size(); row++) {
      Predictions steps = model.predict(uncovered(images, row, shape.columns(), regions, turns));
      int label =
          model.schema().task() == Task.CLASSIFICATION ? likeliest(whole.probabilities(row)) : -1;
      for (int t = 0; t < targets; t++) {
        int target = t;
        values[t][row] =
            IntStream.range(0, steps.rows())
                .mapToDouble(
                    i ->
                        label < 0
                            ? steps.estimate(i, target).mean()
                            : steps.probabilities(i)[label])
                .toArray();
      }
    }
    List<String> names =
        IntStream.range(0, count)
            .mapToObj(region -> "r" + (region / across + 1) + "c" + (region % across + 1))
            .toList();
    return Optional.of(
        Stream.of(values)
            .map(
                own ->
                    new Explanation(
                        Matrix.of(own.length, 1, (i, j) -> own[i][count]),
                        Matrix.of(own.length, 1, (i, j) -> own[i][0]),
                        Matrix.of(
                            own.length,
                            count,
                            (i, region) ->
                                IntStream.range(0, PATHS)
                                    .map(path -> path * (count + 1) + turns.get(path)[region])
                                    .mapToDouble(at -> own[i][at + 1] - own[i][at])
                                    .average()
                                    .orElseThrow()),
                        names))
            .toList());
  }

  private static int likeliest(double[] p) {
    return IntStream.range(0, p.length)
        .boxed()
        .max(Comparator.comparingDouble(c -> p[c]))
        .orElseThrow();
  }

  /** One image at each step of each path, from none of it to all. */
  private static Rows uncovered(
      Rows images, int source, int channels, int[] regions, List<int[]> turns) {
    double[] pixels = images.select(source).features().row(0);
    double[] colour = new double[channels];
    IntStream.range(0, pixels.length)
        .forEach(at -> colour[at % channels] += pixels[at] * channels / pixels.length);
    int steps = turns.get(0).length + 1;
    return new RowsView(images, PATHS * steps, row -> source) {
      @Override
      public void features(int row, double[] into) {
        int[] own = turns.get(row / steps);
        for (int at = 0; at < pixels.length; at++) {
          into[at] = own[regions[at]] < row % steps ? pixels[at] : colour[at % channels];
        }
      }
    };
  }
}
