package dev.dkm.series.internal.state;

import java.util.List;

/**
 * The factor that a backtest finds intervals to need, by how far ahead they are.
 *
 * @param near its logarithm one step ahead
 * @param far the same at the backtest's last step, and beyond
 * @param steps that step
 */
public record Widening(double near, double far, double steps) {
  public static final Widening NONE = new Widening(0, 0, 1);

  /** The 95% quantile of the standard normal distribution. */
  private static final double EDGE = 1.6448536269514722;

  /**
   * One backtest's series share their luck, so however many forecasts it has, it is believed only
   * so far; and half as far with this many.
   */
  private static final double MOST_TRUST = 0.5;

  private static final double FEW_FORECASTS = 10;

  double at(double ahead) {
    return Math.exp(
        near
            + (far - near)
                * Math.min(1, Math.log(Math.max(1, ahead)) / Math.log(Math.max(2, steps))));
  }

  /**
   * The one that gives 90% intervals their coverage in the nearer steps and in the farther ones,
   * shrunk towards none.
   */
  static Widening of(List<Trial> trials, int forecasts) {
    double steps = trials.stream().mapToDouble(Trial::ahead).max().orElse(1);
    List<Trial> near = trials.stream().filter(trial -> trial.ahead() <= Math.sqrt(steps)).toList();
    List<Trial> far = trials.stream().filter(trial -> trial.ahead() > Math.sqrt(steps)).toList();
    double trust = MOST_TRUST * forecasts / (forecasts + FEW_FORECASTS);
    double whole = needed(trials);
    double tilt = near.isEmpty() || far.isEmpty() ? 0 : trust * (needed(far) - needed(near));
    // On the logarithm of the step, the line runs through each half's middle.
    return new Widening(trust * whole - 1.2 * tilt, trust * whole + 0.4 * tilt, steps);
  }

  private static double needed(List<Trial> trials) {
    double[] sizes =
        trials.stream()
            .mapToDouble(
                trial -> {
                  Fan fan = trial.fan();
                  double middle = fan.at(0);
                  return Math.abs(trial.actual() - middle)
                      / Math.abs(fan.at(trial.actual() > middle ? EDGE : -EDGE) - middle);
                })
            .filter(Double::isFinite)
            .sorted()
            .toArray();
    return sizes.length == 0
        ? 0
        : Math.log(Math.max(1 / 3.0, Math.min(3, sizes[(int) (0.9 * sizes.length)])));
  }
}
