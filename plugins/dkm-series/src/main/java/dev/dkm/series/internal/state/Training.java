package dev.dkm.series.internal.state;

import com.google.common.primitives.Doubles;
import dev.dkm.api.math.KeyedRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Learns a file's series together: their settings, their shocks, the cycles that they share, and
 * how wide their intervals must be.
 */
public final class Training {

  /** The rounds of draws, after each of which training reports. */
  public static final int ROUNDS = 4;

  /**
   * The multiplications that the search for settings, and then the weighing of all series, may each
   * take.
   */
  static final double WORK = 3e9;

  private static final int MOST_DRAWS = 320;
  private static final int FEWEST_DRAWS = 24;

  /** The settings of a backtest, and the fewest that all series are weighed on. */
  private static final int FEW_SETTINGS = 48;

  /** The search needs no more series. */
  private static final int MOST_SERIES = 400;

  /** How far each round moves from the last towards the favoured settings. */
  private static final double MOVE = 0.85;

  private final Solver solver;
  private final Structure structure;
  private final KeyedRandom random;
  private final double period;

  /**
   * What training found.
   *
   * @param trials of its backtest
   */
  public record Result(Forecaster forecaster, List<Trial> trials) {}

  /** The period is that of the naive forecast. */
  public Training(Structure structure, double period, Threads threads, long seed) {
    this.solver = new Solver(structure, threads);
    this.structure = structure;
    this.period = period;
    this.random = KeyedRandom.of(seed, "settings");
  }

  /** After each round, it reports the negative log-likelihood of a point. */
  public Result run(List<Track> all, DoubleConsumer losses) {
    List<Track> tracks = sample(all);
    int draws =
        (int)
            Math.max(
                FEWEST_DRAWS,
                Math.min(
                    Math.max(FEW_SETTINGS, MOST_DRAWS / Math.cbrt(tracks.size())),
                    WORK / ROUNDS / solver.cost(tracks)));
    List<Gaussian> rounds =
        new ArrayList<>(List.of(Gaussian.standard(Dynamics.dimensions(structure))));
    Bank bank = Bank.of(rounds.get(0).draws(draws, random), rounds);
    List<Evidence> evidence = new ArrayList<>(solver.evidence(tracks, bank.settings()));
    Posterior posterior = new Posterior(evidence, bank, tracks.size());
    losses.accept(posterior.loss());
    for (int round = 1; round < ROUNDS; round++) {
      // Settings that no shock has misled measure the shocks better.
      if (round == 1 || draws > FEWEST_DRAWS) {
        List<Track> cleaned = cleaned(tracks, bank, posterior);
        if (!cleaned.equals(tracks)) {
          tracks = cleaned;
          evidence = new ArrayList<>(solver.evidence(tracks, bank.settings()));
          posterior = new Posterior(evidence, bank, tracks.size());
        }
      }
      if (round == ROUNDS - 1 && draws == FEWEST_DRAWS) {
        // Where a round is dear, the last gains too little.
        losses.accept(posterior.loss());
        break;
      }
      rounds.add(rounds.get(round - 1).fitted(bank.settings(), posterior.favoured(), MOVE));
      List<double[]> more = rounds.get(round).draws(draws, random);
      bank = Bank.of(Stream.concat(bank.settings().stream(), more.stream()).toList(), rounds);
      evidence.addAll(solver.evidence(tracks, more));
      posterior = new Posterior(evidence, bank, tracks.size());
      losses.accept(posterior.loss());
    }
    double[] favoured = posterior.favoured();
    List<List<Trial>> forecasts =
        new Backtests(
                solver,
                bank.thinned(favoured, Math.max(FEWEST_DRAWS, Math.min(draws, 2 * FEW_SETTINGS))),
                period)
            .run(tracks);
    List<Trial> trials = forecasts.stream().flatMap(List::stream).toList();
    Widening widening = Widening.of(trials, forecasts.size());
    if (tracks.size() < all.size()) {
      bank = bank.thinned(favoured, (int) Math.max(FEW_SETTINGS, WORK / solver.cost(all)));
      tracks = cleaned(all, bank, weighed(all, bank));
      posterior = weighed(tracks, bank);
    }
    return new Result(
        Forecaster.of(structure, bank.settings(), tracks, posterior.picks(), widening),
        trials.stream()
            .map(
                trial ->
                    new Trial(
                        trial.ahead(),
                        trial.fan().widened(widening.at(trial.ahead())),
                        trial.actual(),
                        trial.naive(),
                        trial.unit()))
            .toList());
  }

  private Posterior weighed(List<Track> tracks, Bank bank) {
    return new Posterior(solver.evidence(tracks, bank.settings()), bank, tracks.size());
  }

  /**
   * As many as the search can afford. A sample leaves all of them to be weighed again, so it pays
   * only if it is much smaller.
   */
  private List<Track> sample(List<Track> all) {
    int[] order = random.permutation(all.size());
    for (int count = Math.min(MOST_SERIES, all.size()); ; count = count * 2 / 3) {
      List<Track> some = IntStream.of(order).limit(count).sorted().mapToObj(all::get).toList();
      if (count <= FEWEST_DRAWS / 2
          || solver.cost(some) * ROUNDS * FEWEST_DRAWS <= (count == all.size() ? 4 : 1) * WORK) {
        return some;
      }
    }
  }

  /**
   * The series without the shocks that their likeliest settings show, and with each other's waves.
   */
  private List<Track> cleaned(List<Track> tracks, Bank bank, Posterior posterior) {
    List<Pick> best = IntStream.range(0, tracks.size()).mapToObj(posterior::best).toList();
    Track[] cleaned = new Track[tracks.size()];
    double[][] waves = new double[tracks.size()][];
    solver.each(
        solver.latest(tracks.stream().map(track -> track.with(List.of())).toList()),
        bank.settings(),
        part -> IntStream.of(best.get(part.series()).setting()),
        (batch, filter, setting, parts) -> {
          Smoother smoother = new Smoother(filter, 0);
          for (Batch.Part part : parts) {
            int s = part.series();
            int view = part.track().nearest(best.get(s).view());
            cleaned[s] =
                tracks
                    .get(s)
                    .with(Shocks.find(batch, smoother, part, view, tracks.get(s).shocks()));
            double[] state = new double[structure.states()];
            filter.expected(
                batch.values(
                    new Batch.Part(s, cleaned[s], part.from(), part.to(), part.asked()),
                    cleaned[s].nearest(view)),
                state);
            waves[s] =
                Arrays.copyOfRange(
                    state, Structure.FIRST_WAVE, Structure.FIRST_WAVE + structure.waves());
            if ((view & Track.BORROWING) != 0) {
              Filter.add(waves[s], 1, part.track().borrowed());
            }
          }
        });
    return lent(List.of(cleaned), waves);
  }

  /**
   * If any series has seen too few cycles, each may borrow the mean waves of those others that have
   * seen more.
   */
  private List<Track> lent(List<Track> tracks, double[][] waves) {
    double[] cycles =
        tracks.stream()
            .map(track -> track.points().times())
            .mapToDouble(
                times ->
                    (times[times.length - 1] - times[0]) / structure.step() / structure.longest())
            .toArray();
    double[] sum = new double[structure.waves()];
    int[] lenders = IntStream.range(0, cycles.length).filter(s -> cycles[s] >= 1.5).toArray();
    if (sum.length == 0 || Doubles.min(cycles) >= 3) {
      return tracks;
    }
    IntStream.of(lenders).forEach(s -> Filter.add(sum, 1, waves[s]));
    return IntStream.range(0, cycles.length)
        .mapToObj(
            s -> {
              int own = Arrays.binarySearch(lenders, s) < 0 ? 0 : 1;
              return lenders.length == own
                  ? tracks.get(s)
                  : tracks
                      .get(s)
                      .borrowing(
                          IntStream.range(0, sum.length)
                              .mapToDouble(
                                  i -> (sum[i] - own * waves[s][i]) / (lenders.length - own))
                              .toArray());
            })
        .toList();
  }
}
