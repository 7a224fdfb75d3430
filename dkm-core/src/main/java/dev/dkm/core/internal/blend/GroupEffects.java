package dev.dkm.core.internal.blend;

import dev.dkm.api.Task;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.math.Densities;
import dev.dkm.api.math.Picks;
import dev.dkm.api.spi.SideColumn;
import dev.dkm.api.spi.learner.Component;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.files.format.ModelFile;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What is known of the groups that training saw. A model is calibrated on groups that it has not
 * seen; for one that it has, the errors on that group's rows shift the prediction and narrow it.
 * docs/mathematics.md has the equations.
 */
public record GroupEffects(ModelFile.GroupsEntry entry) {
  /** The rows of one group that are enough to measure its effect. */
  private static final int MOST_ROWS = 32;

  /** Fewer repeats say too little of the spread within a group. */
  private static final int FEWEST_REPEATS = 5;

  /**
   * With spreads from the held-out rows, and no group yet; none if there are too few rows, or the
   * noise is not Gaussian.
   */
  public static Optional<GroupEffects> of(Encoder encoder, Rows examples, Validation validation) {
    Collection<List<Integer>> groups =
        groups(encoder, examples, validation.rows().stream()).values();
    if (groups.stream().mapToInt(rows -> rows.size() - 1).sum() < FEWEST_REPEATS) {
      return Optional.empty();
    }
    EnsemblePredictions held = validation.predictions().orElseThrow();
    if (encoder.targets().task() == Task.CLASSIFICATION) {
      return Optional.of(
          new GroupEffects(
              new ModelFile.GroupsEntry(
                  List.of(List.of(strength(groups, held, examples))), Map.of())));
    }
    return Optional.of(held)
        .filter(own -> own.estimate(validation.rows().get(0), 0).part(0) instanceof NormalOrStudent)
        .map(
            own ->
                new GroupEffects(
                    new ModelFile.GroupsEntry(
                        IntStream.range(0, encoder.targets().outputs())
                            .mapToObj(
                                target ->
                                    variances(
                                        groups.stream()
                                            .map(rows -> errors(held, rows, target))
                                            .toList()))
                            .toList(),
                        Map.of())));
  }

  /** With the errors of a model that has no effects, on the rows that it was trained on. */
  public GroupEffects measured(
      Encoder encoder, Rows rows, Function<Rows, EnsemblePredictions> model) {
    Map<String, List<Double>> effects = new TreeMap<>(entry.effects());
    Map<String, List<Integer>> groups =
        groups(encoder, rows, IntStream.range(0, rows.size()).boxed());
    Rows used =
        rows.select(groups.values().stream().flatMap(List::stream).mapToInt(row -> row).toArray());
    EnsemblePredictions predictions = model.apply(used);
    boolean classes = encoder.targets().task() == Task.CLASSIFICATION;
    groups(encoder, used, IntStream.range(0, used.size()).boxed())
        .forEach(
            (id, own) ->
                effects.put(
                    id,
                    IntStream.range(0, encoder.targets().outputs())
                        .boxed()
                        .flatMap(
                            output -> {
                              double[] errors = errors(predictions, own, output);
                              double count =
                                  classes
                                      ? own.stream()
                                          .filter(row -> used.target(row, 0) == output)
                                          .count()
                                      : errors.length;
                              return Stream.of(
                                  count,
                                  classes
                                      ? count - Arrays.stream(errors).sum()
                                      : Arrays.stream(errors).sum());
                            })
                        .toList()));
    return new GroupEffects(new ModelFile.GroupsEntry(entry.spreads(), effects));
  }

  /** How one row's votes are combined. */
  public Combiner over(Combiner plain, Encoder encoder, Rows examples, int row) {
    List<Double> effect = entry.effects().get(id(encoder, examples, row));
    return effect == null
        ? plain
        : new Combiner() {
          @Override
          public List<Component> components(List<List<Vote>> votes, int target) {
            return plain.components(votes, target).stream()
                .map(
                    part ->
                        shifted(
                            (NormalOrStudent) part,
                            entry.spreads().get(target),
                            effect.get(2 * target),
                            effect.get(2 * target + 1)))
                .toList();
          }

          @Override
          public double[] probabilities(List<List<Vote>> votes, int classes) {
            return tilted(
                plain.probabilities(votes, classes),
                c -> effect.get(2 * c),
                c -> effect.get(2 * c + 1),
                entry.spreads().get(0).get(0));
          }
        };
  }

  private static Component shifted(
      NormalOrStudent part, List<Double> variances, double rows, double errors) {
    double within = variances.get(0);
    double between = variances.get(1);
    double total = within + between;
    if (rows == 0 || !(within > 0)) {
      return part;
    }
    double trust = rows * between / (rows * between + within);
    // A small variance may only mean that the model has learned the group by heart.
    double relative = part.variance() / total;
    double variance =
        (within + (1 - trust) * between) * (relative + between / total * Math.max(0, 1 - relative));
    return new NormalOrStudent(
        part.mean() + trust * errors / rows,
        variance,
        variance * Math.min(1, part.modelVariance() / part.variance()),
        part.tail());
  }

  private static double[] tilted(
      double[] p, IntToDoubleFunction seen, IntToDoubleFunction expected, double strength) {
    return Densities.softmax(
        IntStream.range(0, p.length)
            .mapToDouble(
                c ->
                    Calibration.log(p[c])
                        + Math.log(
                            (seen.applyAsDouble(c) + strength)
                                / (Math.max(0, expected.applyAsDouble(c)) + strength)))
            .toArray());
  }

  /** Within groups, and between them. */
  private static List<Double> variances(List<double[]> groups) {
    double repeats = groups.stream().mapToInt(errors -> Math.max(0, errors.length - 1)).sum();
    double within =
        groups.stream()
                .mapToDouble(errors -> errors.length * Math.pow(Scaling.of(errors).sd(), 2))
                .sum()
            / Math.max(1, repeats);
    return List.of(
        within,
        Math.max(
            0,
            groups.stream()
                    .flatMapToDouble(Arrays::stream)
                    .map(error -> error * error)
                    .average()
                    .orElse(0)
                - within));
  }

  /** That under which the other rows of each row's group predict it best. */
  private static double strength(
      Collection<List<Integer>> groups, EnsemblePredictions held, Rows examples) {
    double[] strengths =
        DoubleStream.iterate(1024, strength -> strength > 0.1, strength -> strength / 2).toArray();
    double[] fits = new double[strengths.length];
    for (List<Integer> rows : groups) {
      List<double[]> all = rows.stream().map(held::probabilities).toList();
      for (int i = 0; i < rows.size(); i++) {
        double[] p = all.get(i);
        int label = (int) examples.target(rows.get(i), 0);
        Arrays.setAll(
            fits,
            k ->
                fits[k]
                    + Math.log(
                        tilted(
                            p,
                            c ->
                                rows.stream().filter(row -> examples.target(row, 0) == c).count()
                                    - (c == label ? 1 : 0),
                            c -> all.stream().mapToDouble(other -> other[c]).sum() - p[c],
                            strengths[k])[label]));
      }
    }
    return strengths[Picks.largest(fits)];
  }

  private static double[] errors(EnsemblePredictions predictions, List<Integer> rows, int output) {
    return rows.stream()
        .mapToDouble(row -> predictions.error(row, output))
        .filter(Double::isFinite)
        .toArray();
  }

  private static Map<String, List<Integer>> groups(
      Encoder encoder, Rows examples, Stream<Integer> rows) {
    Map<String, List<Integer>> groups =
        rows.filter(row -> encoder.group().isPresent())
            .collect(
                Collectors.groupingBy(
                    row -> id(encoder, examples, row), TreeMap::new, Collectors.toList()));
    groups.remove(Long.toString((long) SideColumn.NO_GROUP));
    groups.replaceAll((id, own) -> Picks.thin(own, MOST_ROWS));
    return groups;
  }

  private static String id(Encoder encoder, Rows examples, int row) {
    return Long.toString(
        (long) examples.side(row, encoder.sides().indexOf(encoder.group().orElseThrow()), 0));
  }
}
