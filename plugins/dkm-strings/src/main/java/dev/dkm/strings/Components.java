package dev.dkm.strings;

import dev.dkm.api.spi.input.Bag;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.RawValues;
import dev.dkm.api.spi.input.SavedState;
import dev.dkm.api.spi.input.TermIndex;
import dev.dkm.api.spi.input.Terms;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.linear.EigenDecompositionSymmetric;
import org.hipparchus.linear.MatrixUtils;

/**
 * The leading principal components of values' terms, found on a few of them. They let trees and
 * inducing points see what a value is about.
 */
final class Components {
  private static final String AXES = "axes";
  private static final int LANDMARKS = 128;
  private static final int COUNT = 8;
  private final Bag bag;
  private final int landmarks;
  private final TermIndex index;

  /** For each component and landmark. */
  private final List<Double> axes;

  Components(Bag bag, RawValues training, Optional<SavedState> state) {
    this.bag = bag;
    this.landmarks = Math.min(LANDMARKS, training.size());
    List<Terms> chosen =
        IntStream.range(0, landmarks)
            .mapToObj(i -> training.terms(bag, (int) ((long) i * training.size() / landmarks)))
            .toList();
    this.index = new TermIndex(chosen);
    this.axes =
        state
            .map(saved -> saved.numbers(AXES))
            .orElseGet(() -> axes(chosen.stream().map(this::products).toArray(double[][]::new)));
  }

  /** Adds their labels to a column's measures. */
  void label(Map<String, Feature.Role> measures) {
    IntStream.rangeClosed(1, axes.size() / landmarks)
        .forEach(k -> measures.put("component " + k, Feature.Role.SUMMARY));
  }

  double[] of(RawValues values, int place) {
    double[] products = products(values.terms(bag, place));
    double[] components = new double[axes.size() / landmarks];
    for (int at = 0; at < axes.size(); at++) {
      components[at / landmarks] += axes.get(at) * products[at % landmarks];
    }
    return components;
  }

  SavedState state() {
    return SavedState.EMPTY.withNumbers(AXES, axes);
  }

  private double[] products(Terms terms) {
    double[] products = new double[landmarks];
    index.addProducts(terms, products);
    return products;
  }

  private static List<Double> axes(double[][] gram) {
    int n = gram.length;
    double[] means = Stream.of(gram).mapToDouble(row -> Arrays.stream(row).sum() / n).toArray();
    double mean = Arrays.stream(means).sum() / n;
    for (int i = 0; i < n; i++) {
      for (int j = 0; j <= i; j++) {
        gram[i][j] += mean - means[i] - means[j];
        gram[j][i] = gram[i][j];
      }
    }
    // The identity moves no axis, and keeps the eigenvalues from zero, where the solver can fail.
    EigenDecompositionSymmetric eigen =
        new EigenDecompositionSymmetric(
            MatrixUtils.createRealMatrix(gram).add(MatrixUtils.createRealIdentityMatrix(n)));
    return IntStream.range(0, Math.min(COUNT, n))
        .filter(k -> eigen.getEigenvalue(k) > 1 + 1e-6)
        .boxed()
        .flatMap(
            k ->
                Arrays.stream(eigen.getEigenvector(k).toArray())
                    .mapToObj(entry -> Math.rint(1e5 * entry) / 1e5))
        .toList();
  }
}
