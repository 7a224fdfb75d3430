package dev.dkm.series.internal.state;

import com.google.common.primitives.Ints;
import dev.dkm.api.math.KeyedRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Many series, each with the settings that it is averaged over. */
public record Forecaster(
    Structure structure,
    List<double[]> settings,
    List<Track> tracks,
    List<List<Pick>> picks,
    Widening widening) {

  /** Keeps a forecast for the far future finite. */
  private static final double MOST_GROWTH = 100;

  /** In variances. */
  private static final double SHOCK = 16;

  /** A pick's normal distributions at some points. */
  @SuppressWarnings("ArrayRecordComponent") // Nothing changes them once they are made.
  private record Opinion(double[] means, double[] variances, double noise) {}

  /** A part's opinion under each pick, and the places among its series' fans that those are for. */
  @SuppressWarnings("ArrayRecordComponent") // They are filled in place.
  private record Question(Opinion[] opinions, int[] places, Fan[] fans) {}

  /** The distributions at some points of some series, by a series' number. */
  public Map<Integer, List<Fan>> predict(Map<Integer, Points> asked, Threads threads) {
    Map<Integer, List<Fan>> all = new TreeMap<>();
    IdentityHashMap<Batch.Part, Question> questions = new IdentityHashMap<>();
    List<Batch.Part> parts = new ArrayList<>();
    asked.forEach(
        (s, points) -> {
          Fan[] fans = new Fan[points.size()];
          all.put(s, Arrays.asList(fans));
          for (int[] places : windows(s, points)) {
            Batch.Part part = part(s, points.select(places));
            parts.add(part);
            questions.put(part, new Question(new Opinion[picks.get(s).size()], places, fans));
          }
        });
    new Solver(structure, threads)
        .each(
            Batch.groups(parts.stream()),
            settings,
            part -> picks.get(part.series()).stream().mapToInt(Pick::setting),
            (batch, filter, setting, users) -> {
              Smoother smoother = new Smoother(filter, Ints.min(batch.asked));
              for (Batch.Part part : users) {
                List<Pick> own = picks.get(part.series());
                Opinion[] opinions = Objects.requireNonNull(questions.get(part)).opinions;
                IntStream.range(0, own.size())
                    .filter(k -> own.get(k).setting() == setting)
                    .forEach(
                        k ->
                            opinions[k] = opinion(batch, smoother, part, own.get(k), filter.noise));
              }
            });
    questions.forEach(
        (part, question) ->
            IntStream.range(0, question.places.length)
                .forEach(i -> question.fans[question.places[i]] = fan(part, question.opinions, i)));
    return all;
  }

  /**
   * Paths through some points of a series, noise included, as standard normal values: [points,
   * draws]. Each is a draw from the prior less its own smoothed mean, after Durbin and Koopman.
   */
  public double[][] paths(int series, Points asked, int draws, RandomGenerator random) {
    double[][] paths = new double[asked.size()][draws];
    List<Pick> own = picks.get(series);
    double[] weights = own.stream().mapToDouble(Pick::weight).toArray();
    int[] order = new KeyedRandom().reset(random.nextLong()).permutation(draws);
    for (int[] places : windows(series, asked)) {
      Batch batch = new Batch(structure, List.of(part(series, asked.select(places))));
      int draw = 0;
      for (Map.Entry<Integer, Integer> drawn : Posterior.drawn(weights, draws).entrySet()) {
        Dynamics dynamics =
            new Dynamics(structure, settings.get(own.get(drawn.getKey()).setting()));
        Filter prior = new Filter(batch.design.filled(), dynamics);
        Smoother smoother = new Smoother(new Filter(batch.design, dynamics), Ints.min(batch.asked));
        for (int k = 0; k < drawn.getValue(); k++, draw++) {
          double[] values = prior.drawn(random);
          double[] fits = smoother.pass(values).fits();
          for (int i = 0; i < places.length; i++) {
            int t = batch.asked[i];
            paths[places[i]][order[draw]] =
                (values[t] - fits[t]) / Math.sqrt(smoother.spreads[t] + dynamics.noise);
          }
        }
      }
    }
    return paths;
  }

  /** The noiseless covariance between some points of a series, up to a factor. */
  public double[][] covariance(int series, Points asked) {
    double[][] sum = new double[asked.size()][asked.size()];
    for (int[] places : windows(series, asked)) {
      Batch batch = new Batch(structure, List.of(part(series, asked.select(places))));
      for (Pick pick : picks.get(series)) {
        Smoother smoother =
            new Smoother(
                new Filter(batch.design, new Dynamics(structure, settings.get(pick.setting()))),
                Ints.min(batch.asked));
        for (int i = 0; i < places.length; i++) {
          double[] earlier = smoother.covariances(batch.asked[i]);
          for (int j = 0; j < places.length; j++) {
            double share = pick.weight() * pick.scale() * earlier[batch.asked[j]];
            sum[places[i]][places[j]] += share;
            sum[places[j]][places[i]] += i == j ? 0 : share;
          }
        }
      }
    }
    return sum;
  }

  /** The steps from a series' last point to a time. */
  public double ahead(int series, double time) {
    double[] times = tracks.get(series).points().times();
    return (time - times[times.length - 1]) / structure.step();
  }

  /**
   * A very long series is solved in overlapping windows. These are the places of the points in
   * each.
   */
  private List<int[]> windows(int series, Points asked) {
    return IntStream.range(0, asked.size())
        .boxed()
        .collect(
            Collectors.groupingBy(
                i -> window(series, asked.times()[i]), TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(Ints::toArray)
        .toList();
  }

  /** Counted from the latest. */
  private int window(int series, double time) {
    Points known = tracks.get(series).points();
    return known.size() <= Structure.MOST_POINTS
        ? 0
        : (known.size() - known.upTo(time)) / (Structure.MOST_POINTS / 2);
  }

  private Batch.Part part(int series, Points asked) {
    Track track = tracks.get(series);
    int to =
        Math.min(
            track.size(),
            Math.max(
                Structure.MOST_POINTS,
                track.size()
                    + Structure.MOST_POINTS / 4
                    - window(series, asked.times()[0]) * (Structure.MOST_POINTS / 2)));
    return new Batch.Part(series, track, Math.max(0, to - Structure.MOST_POINTS), to, asked);
  }

  private static Opinion opinion(
      Batch batch, Smoother smoother, Batch.Part part, Pick pick, double noise) {
    double[] fits = smoother.pass(batch.values(part, pick.view())).fits();
    double[] bases = batch.bases(part, pick.view());
    return new Opinion(
        IntStream.of(batch.asked).mapToDouble(t -> fits[t] + bases[t]).toArray(),
        IntStream.of(batch.asked).mapToDouble(t -> pick.scale() * smoother.spreads[t]).toArray(),
        pick.scale() * noise);
  }

  private Fan fan(Batch.Part part, Opinion[] opinions, int point) {
    List<Pick> own = picks.get(part.series());
    // For the plain scale and the logarithmic one.
    double[] weights = new double[2];
    double[] means = new double[2];
    double[] variances = new double[2];
    for (int k = 0; k < opinions.length; k++) {
      int scale = own.get(k).view() & Track.LOGGED;
      weights[scale] += own.get(k).weight();
      means[scale] +=
          (opinions[k].means[point] - means[scale]) * own.get(k).weight() / weights[scale];
    }
    double signal = 0;
    for (int k = 0; k < opinions.length; k++) {
      int scale = own.get(k).view() & Track.LOGGED;
      double doubt =
          opinions[k].variances[point] + Math.pow(opinions[k].means[point] - means[scale], 2);
      variances[scale] += own.get(k).weight() / weights[scale] * (doubt + opinions[k].noise);
      signal += own.get(k).weight() * doubt / (doubt + opinions[k].noise);
    }
    double time = part.asked().times()[point];
    for (int scale = 0; scale < 2 && ahead(part.series(), time) > 0; scale++) {
      variances[scale] += part.track().unsettled(structure.season(), scale == Track.LOGGED);
    }
    // The scale is itself a guess from the points seen, as in Student's t.
    // Shocks will come again, so each counts as a point at the edge of being one.
    double unsure =
        Math.sqrt(
            1
                + (4 + SHOCK * Shock.spells(part.track().shocks()))
                    / Math.max(3, part.to() - part.from()));
    // Growth is a trend in the mean, which doubt does not raise.
    return new Fan(
            weights[0] * means[0],
            weights[0] * Math.sqrt(variances[0]),
            0,
            Math.sqrt(variances[1]),
            signal)
        .growing(weights[1] * Math.exp(Math.min(means[1], MOST_GROWTH)))
        .widened(unsure * widening.at(ahead(part.series(), time)))
        .decoded(part.track().restoring(time));
  }

  /** Without the settings that no series has picked. */
  static Forecaster of(
      Structure structure,
      List<double[]> settings,
      List<Track> tracks,
      List<List<Pick>> picks,
      Widening widening) {
    List<Integer> used =
        picks.stream().flatMap(List::stream).map(Pick::setting).distinct().sorted().toList();
    return new Forecaster(
        structure,
        used.stream().map(settings::get).toList(),
        tracks,
        picks.stream()
            .map(
                own ->
                    own.stream()
                        .map(
                            pick ->
                                new Pick(
                                    Collections.binarySearch(used, pick.setting()),
                                    pick.view(),
                                    pick.weight(),
                                    pick.scale()))
                        .toList())
            .toList(),
        widening);
  }

  /** What the series have in common, by name. */
  public Map<String, Double> summary() {
    Map<String, Double> summary = new LinkedHashMap<>(Map.of("series", (double) tracks.size()));
    IntStream.range(0, structure.cycles().size())
        .forEach(
            c ->
                summary.put(
                    "cycle" + (c + 1) + ".steps",
                    structure.cycles().get(c).period() / structure.step()));
    summary.put(
        "logScale.share",
        picks.stream()
                .flatMap(List::stream)
                .mapToDouble(pick -> pick.weight() * (pick.view() & Track.LOGGED))
                .sum()
            / tracks.size());
    summary.put("shocks", (double) tracks.stream().mapToInt(track -> track.shocks().size()).sum());
    summary.put("widening.near", widening.at(1));
    summary.put("widening.far", widening.at(widening.steps()));
    return summary;
  }
}
