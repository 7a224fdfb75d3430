package dev.dkm.cli;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.dkm.api.Explanation;
import dev.dkm.api.Model;
import dev.dkm.api.Predictions;
import dev.dkm.api.Scores;
import dev.dkm.api.Task;
import dev.dkm.api.data.Images;
import dev.dkm.api.math.Picks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * For the report: rows of pictures, each as its image, its caption, and perhaps its regions'
 * effects.
 */
record Galleries(Model model) {
  private static final int PICTURES = 12;

  /** The most training images whose labels are checked. */
  private static final int MOST_CHECKED = 10_000;

  List<Map<String, Object>> all(Images images, Predictions predictions, Optional<Images> training) {
    List<Map<String, Object>> all = new ArrayList<>();
    String looked = " Beside each is where the model looked: orange regions ";
    if (model.info().task() == Task.CLASSIFICATION) {
      Map<Boolean, List<Integer>> byRight =
          labelled(predictions)
              .sorted(Comparator.comparingDouble(row -> -confidence(predictions, row)))
              .collect(Collectors.partitioningBy(row -> isRight(predictions, row)));
      List<Integer> right = byRight.getOrDefault(true, List.of());
      Set<String> seen = new HashSet<>();
      all.add(
          gallery(
              "Its most confident mistakes",
              looked + "spoke for its answer, and blue ones against.",
              pictures(
                  images, predictions, byRight.getOrDefault(false, List.of()).stream(), true)));
      all.add(
          gallery(
              "Where it looked when it was right",
              "One typical image of each class.",
              pictures(
                  images,
                  predictions,
                  right.subList(right.size() / 3, right.size()).stream()
                      .filter(row -> seen.add(predictions.label(row))),
                  true)));
      all.add(
          gallery(
              "Least certain",
              "",
              pictures(
                  images,
                  predictions,
                  labelled(predictions)
                      .sorted(Comparator.comparingDouble(row -> confidence(predictions, row))),
                  false)));
      training.ifPresent(own -> all.add(doubted(own)));
    } else {
      all.add(
          gallery(
              "Its largest errors",
              looked + "raised the prediction, and blue ones lowered it.",
              pictures(
                  images,
                  predictions,
                  IntStream.range(0, images.rows())
                      .filter(row -> predictions.actual(row, 0).isPresent())
                      .boxed()
                      .sorted(
                          Comparator.comparingDouble(
                              row ->
                                  -Math.abs(
                                      predictions.actual(row, 0).orElseThrow()
                                          - predictions.estimate(row).mean()))),
                  true)));
    }
    all.add(
        gallery(
            "Learned patches",
            "",
            Thumbnails.patches(model.parameters(0).get("input/patches"), images.shape().columns())
                .stream()
                .map(uri -> List.<Object>of(uri, ""))
                .toList()));
    return all;
  }

  /**
   * A small set is learned by heart, wrong labels included, so only the folds that held an image
   * out can judge it. A large one's wrong labels are learned last and least.
   */
  private Map<String, Object> doubted(Images training) {
    boolean folded =
        2 * model.info().validation().map(Scores::rows).orElse(0) >= training.rows()
            && !model.info().doubtedRows().isEmpty();

    Images images =
        training.select(
            folded
                ? Ints.toArray(model.info().doubtedRows())
                : Picks.thin(training.rows(), MOST_CHECKED));
    Predictions predictions = model.predict(images);
    return gallery(
        "Training images whose labels it doubts most",
        (folded
                ? "These fitted their labels least when they were held out."
                : "Of " + images.rows() + ", these fit their labels least.")
            + " Check them, and correct any that are wrong.",
        labelled(predictions)
            .sorted(
                Comparator.comparingDouble(
                    row ->
                        folded
                            ? row
                            : predictions
                                .probabilities(row)[
                                model
                                    .info()
                                    .classes()
                                    .indexOf(predictions.actualLabel(row).orElseThrow())]))
            .limit(PICTURES)
            .map(
                row ->
                    List.<Object>of(
                        Thumbnails.of(images.select(row)),
                        name(images, row) + "\nis " + predictions.actualLabel(row).orElseThrow()))
            .toList());
  }

  private List<List<Object>> pictures(
      Images images, Predictions predictions, Stream<Integer> rows, boolean explained) {
    return rows.limit(PICTURES)
        .map(
            row -> {
              Images one = images.select(row);
              String caption =
                  name(images, row)
                      + "\nis "
                      + (model.info().task() == Task.CLASSIFICATION
                          ? predictions.actualLabel(row).orElseThrow()
                              + "; said "
                              + predictions.label(row)
                              + ", "
                              + Summary.percent(confidence(predictions, row))
                          : Summary.number(predictions.actual(row, 0).orElseThrow())
                              + "; said "
                              + Summary.number(predictions.estimate(row).mean()));
              return explained
                  ? List.<Object>of(Thumbnails.of(one), caption, regions(model.explain(one).get(0)))
                  : List.<Object>of(Thumbnails.of(one), caption);
            })
        .toList();
  }

  /** Line by line, as shares of the largest. */
  private static List<List<Double>> regions(Explanation found) {
    double[] effects = found.effects().row(0);
    double largest = Double.MIN_NORMAL + Arrays.stream(effects).map(Math::abs).max().orElse(0);
    return Lists.partition(
        Arrays.stream(effects).mapToObj(effect -> Math.rint(100 * effect / largest) / 100).toList(),
        (int) found.inputs().stream().filter(name -> name.startsWith("r1c")).count());
  }

  /** Without the folders above its class's, which say where its owner keeps it. */
  private static String name(Images images, int row) {
    return images.get(row).name().replaceFirst(".*[/\\\\]([^/\\\\]*[/\\\\][^/\\\\]*)$", "$1");
  }

  private static Stream<Integer> labelled(Predictions predictions) {
    return IntStream.range(0, predictions.rows())
        .filter(row -> predictions.actualLabel(row).isPresent())
        .boxed();
  }

  private static boolean isRight(Predictions predictions, int row) {
    return predictions.actualLabel(row).equals(Optional.of(predictions.label(row)));
  }

  private static double confidence(Predictions predictions, int row) {
    return DoubleStream.of(predictions.probabilities(row)).max().orElseThrow();
  }

  private static Map<String, Object> gallery(
      String title, String text, List<List<Object>> pictures) {
    return Map.of("title", title, "text", text.strip(), "pictures", pictures);
  }
}
