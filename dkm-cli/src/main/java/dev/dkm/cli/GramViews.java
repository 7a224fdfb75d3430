package dev.dkm.cli;

import dev.dkm.api.Model;
import dev.dkm.api.Task;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.math.Matrix;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Each layer's Gram matrix, learned and not, as a report shows it. */
final class GramViews {
  /** Keeps a page with very many layers under its size limit. */
  private static final int MOST_CELLS = 300_000;

  private GramViews() {}

  /** One entry for each layer of the first member, on rows that are sorted by their targets. */
  static List<Map<String, Object>> of(Model model, Dataset rows, double[] targets) {
    boolean classes = model.info().task() == Task.CLASSIFICATION;
    double size =
        Math.max(Double.MIN_NORMAL, DoubleStream.of(targets).map(Math::abs).max().orElse(1));
    Matrix ideal =
        centred(
            Matrix.of(
                targets.length,
                targets.length,
                (i, j) ->
                    classes
                        ? (targets[i] == targets[j] ? 1 : 0)
                        : targets[i] / size * (targets[j] / size)));
    int member =
        IntStream.range(0, model.info().members())
            .filter(k -> !model.grams(rows.select(0), k).isEmpty())
            .findFirst()
            .orElse(0);
    List<Matrix> learned = model.grams(rows, member);
    List<Matrix> fixed = model.deepKernelGrams(rows, member);
    int step = (int) Math.ceil(targets.length * Math.sqrt((double) learned.size() / MOST_CELLS));
    return IntStream.range(0, learned.size())
        .mapToObj(
            layer ->
                Map.<String, Object>of(
                    "learned",
                    view(learned.get(layer), ideal, step),
                    "fixed",
                    view(fixed.get(layer), ideal, step)))
        .toList();
  }

  /** Hundredths of twice the typical entry, and the cosine between the matrix and the targets'. */
  private static Map<String, Object> view(Matrix gram, Matrix ideal, int step) {
    Matrix g = centred(gram);
    double norm = Math.sqrt(dot(g, g));
    double full = 2 * norm / g.rows();
    int[] kept = IntStream.range(0, g.rows()).filter(i -> i % step == 0).toArray();
    List<long[]> cells =
        IntStream.of(kept)
            .mapToObj(
                i ->
                    IntStream.of(kept)
                        .mapToLong(
                            j -> Math.round(100 * Math.max(-1, Math.min(1, g.get(i, j) / full))))
                        .toArray())
            .toList();
    return Map.of(
        "cells",
        cells,
        "alignment",
        dot(g, ideal) / Math.max(Double.MIN_NORMAL, norm * Math.sqrt(dot(ideal, ideal))));
  }

  /**
   * The diagonal is left out: it holds each row's own variance, which can dwarf everything else.
   */
  private static Matrix centred(Matrix g) {
    double[] means =
        IntStream.range(0, g.rows())
            .mapToDouble(
                i -> (Arrays.stream(g.row(i)).sum() - g.get(i, i)) / Math.max(1, g.rows() - 1))
            .toArray();
    double mean = Arrays.stream(means).average().orElse(0);
    return Matrix.of(
        g.rows(), g.rows(), (i, j) -> i == j ? 0 : g.get(i, j) - means[i] - means[j] + mean);
  }

  private static double dot(Matrix a, Matrix b) {
    return Arrays.stream(
            Matrix.of(a.rows(), a.rows(), (i, j) -> a.get(i, j) * b.get(i, j)).toArray())
        .sum();
  }
}
