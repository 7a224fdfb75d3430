package dev.dkm.graph;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.SparseMatrix;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.input.Bag;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.Terms;
import dev.dkm.api.spi.learner.Graph;
import dev.dkm.api.spi.learner.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A few numbers for each node of a graph. Measurements stay as they are. Words, and columns that
 * are too many for that, give way to their principal components after smoothing, which are those
 * that neighbours share.
 */
final class NodeFeatures {
  /**
   * With more features than this, those that are mostly 0 are compressed; and so are the others if
   * they are still more.
   */
  private static final int MOST_PLAIN = 48;

  private static final int COMPONENTS = 64;

  /** The places that the terms of texts, sequences and molecules are hashed to. */
  private static final int BUCKETS = 2048;

  private static final int ITERATIONS = 3;
  private static final Cache<Graph, NodeFeatures> KNOWN =
      CacheBuilder.newBuilder().weakKeys().build();
  private final Averages averages;
  private final Matrix plain;

  /** Each row has a length of 1, or none. */
  private final SparseMatrix wide;

  private @Nullable Matrix basis;

  /** A feature, and whether most nodes have 0 in its own units. */
  private record Place(int index, Feature feature, boolean sparse) {
    /** Standardising would make the rarest words the loudest. */
    double quiet(double[] x) {
      double own = feature.scaling().decode(x[index]);
      return !sparse
          ? x[index]
          : isZero(own, feature) ? 0 : Math.copySign(StrictMath.log1p(Math.abs(own)), own);
    }
  }

  private NodeFeatures(Graph graph) {
    Rows nodes = graph.nodes();
    averages = Averages.of(graph.links());
    List<Place> places = places(nodes.columns());
    boolean few = places.size() <= MOST_PLAIN;
    boolean fewDense = places.stream().filter(place -> !place.sparse).count() <= MOST_PLAIN;
    Map<Boolean, List<Place>> byKept =
        places.stream()
            .collect(Collectors.partitioningBy(place -> few || (fewDense && !place.sparse)));
    List<Place> kept = byKept.getOrDefault(true, List.of());
    List<Place> others = byKept.getOrDefault(false, List.of());
    boolean terms = nodes.columns().stream().anyMatch(column -> !column.bags().isEmpty());
    SparseMatrix.Builder entries =
        new SparseMatrix.Builder(nodes.size(), others.size() + (terms ? BUCKETS : 0));
    double[] x = new double[nodes.width()];
    double[] values = new double[Math.multiplyExact(nodes.size(), kept.size())];
    for (int node = 0; node < nodes.size(); node++) {
      nodes.features(node, x);
      for (int j = 0; j < kept.size(); j++) {
        values[node * kept.size() + j] = x[kept.get(j).index];
      }
      for (int j = 0; j < others.size(); j++) {
        double value = others.get(j).quiet(x);
        if (value != 0) {
          entries.add(node, j, value);
        }
      }
      if (terms) {
        addTerms(nodes.columns(), x, node, others.size(), entries);
      }
    }
    plain = Matrix.of(nodes.size(), kept.size(), values);
    SparseMatrix all = entries.build();
    double[] squares = all.map((i, j, value) -> value * value).rowSums();
    wide = all.map((i, j, value) -> value / Math.sqrt(squares[i] + Double.MIN_NORMAL));
  }

  static NodeFeatures of(Graph graph) {
    return KNOWN.asMap().computeIfAbsent(graph, NodeFeatures::new);
  }

  /**
   * What {@link #under} needs: the components, and below them their means. It depends on no target
   * and no seed.
   */
  synchronized Matrix basis(Function<Expr, Matrix> compute) {
    if (basis == null) {
      basis = wide.columns() == 0 ? Matrix.filled(1, 1, 0) : components(compute);
    }
    return basis;
  }

  /**
   * The plain features, and up to so many components. Either kind has a mean square of about 1 in
   * all.
   */
  Matrix under(Matrix found, int most, Function<Expr, Matrix> compute) {
    int count = wide.columns() == 0 ? 0 : Math.min(most, found.columns());
    int own = plain.columns();
    Matrix parts =
        count == 0
            ? plain
            : compute.apply(
                Matrices.product(wide, Expr.of(Matrix.of(wide.columns(), count, found::get))));
    return Matrix.of(
        plain.rows(),
        own + count,
        (i, j) ->
            j < own
                ? plain.get(i, j) / Math.sqrt(own)
                : parts.get(i, j - own) - found.get(wide.columns(), j - own));
  }

  /** How many of those are plain. */
  int plainCount() {
    return plain.columns();
  }

  /** By subspace iteration, which also puts the larger ones first. */
  private Matrix components(Function<Expr, Matrix> compute) {
    int count = Math.min(COMPONENTS, wide.columns());
    KeyedRandom random = KeyedRandom.of(0, "components");
    Expr axes = Expr.of(Matrix.of(wide.columns(), count, (i, j) -> random.nextGaussian()));
    for (int round = 0; round < ITERATIONS; round++) {
      Expr smooth = averages.twice(Matrices.product(wide, axes));
      Expr moved =
          Matrices.product(
              wide.transpose(), averages.twice(smooth.minus(Sums.columnMeans(smooth))));
      Expr gram = Sums.cross(moved, moved);
      axes =
          Matrices.product(
              moved,
              Matrices.transpose(
                  Matrices.invertLower(
                      Matrices.cholesky(
                          Matrices.addDiagonal(
                              gram,
                              Sums.total(Matrices.diagonal(gram)).times(1e-12).plus(1e-30))))));
    }
    Matrix found = compute.apply(axes);
    Expr parts = Matrices.product(wide, Expr.of(found));
    Matrix means = compute.apply(Sums.columnMeans(parts));
    double size =
        Math.sqrt(
            1e-12
                + compute.apply(Sums.total(parts.minus(Expr.of(means)).square())).get(0, 0)
                    / wide.rows());
    // Rounded, which halves the model's file.
    return Matrix.of(
        found.rows() + 1,
        count,
        (i, j) -> (float) ((i < found.rows() ? found.get(i, j) : means.get(0, j)) / size));
  }

  private static List<Place> places(List<InputColumn> columns) {
    List<Place> places = new ArrayList<>();
    int at = 0;
    for (InputColumn column : columns) {
      double[] usual = column.typical(0.5);
      for (int j = 0; j < usual.length; j++, at++) {
        Feature feature = column.features().get(j);
        if (feature.role() != Feature.Role.INDEX) {
          places.add(
              new Place(
                  at,
                  feature,
                  feature.role() == Feature.Role.INDICATOR
                      || isZero(feature.scaling().decode(usual[j]), feature)));
        }
      }
    }
    return places;
  }

  private static boolean isZero(double value, Feature feature) {
    return Math.abs(value) <= 1e-6 * feature.scaling().sd();
  }

  /** A term's sign is random, so that those which share a place cancel on average. */
  private static void addTerms(
      List<InputColumn> columns, double[] x, int node, int first, SparseMatrix.Builder entries) {
    for (int c = 0, at = 0; c < columns.size(); at += columns.get(c++).width()) {
      for (Bag bag : columns.get(c).bags()) {
        Terms terms = columns.get(c).values().terms(bag, Feature.toIndex(x[at]));
        double length = Math.sqrt(terms.dot(terms));
        for (int k = 0; k < terms.size(); k++) {
          long key = KeyedRandom.key(terms.key(k), c);
          entries.add(
              node,
              first + Math.floorMod(key, BUCKETS),
              (key < 0 ? -1 : 1) * terms.weight(k) / length);
        }
      }
    }
  }

  /** The logarithm of one more than each node's links, on each side. */
  static Matrix degrees(Graph graph, boolean directed) {
    List<SparseMatrix> sides = Averages.sides(graph.links(), directed);
    return Matrix.of(
        graph.links().rows(),
        sides.size(),
        (i, j) -> StrictMath.log1p(Averages.degree(sides.get(j), i)));
  }

  /** Matrices side by side. */
  static Matrix beside(Matrix left, Matrix right) {
    return Matrix.of(
        left.rows(),
        left.columns() + right.columns(),
        (i, j) -> j < left.columns() ? left.get(i, j) : right.get(i, j - left.columns()));
  }
}
