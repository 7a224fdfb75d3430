package dev.dkm.network.output;

import com.google.common.collect.Sets;
import com.google.common.primitives.Doubles;
import dev.dkm.api.InputException;
import dev.dkm.api.spi.ClassLikelihood;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.learner.Observation;
import dev.dkm.engine.graph.ScalarFormula;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** A likelihood with its learned values, at one row. Threads may share it. */
public final class TrainedLikelihood implements Observation {
  private final Likelihood likelihood;
  private final String family;
  private final double weight;
  private final ScalarFormula density;
  private final Map<String, Double> learned;

  /** The further latent functions, then the side columns. */
  private final List<String> extraNames;

  private final double[] extras;

  TrainedLikelihood(
      Likelihood likelihood,
      String family,
      ScalarFormula density,
      Map<String, Double> learned,
      List<String> extraNames,
      double[] extras,
      double weight) {
    this.family = family;
    this.weight = weight;
    this.likelihood = likelihood;
    this.density = density;
    this.learned = learned;
    this.extraNames = extraNames;
    this.extras = extras;
  }

  public ScalarLikelihood likelihood() {
    return (ScalarLikelihood) likelihood;
  }

  /** For a class likelihood. */
  public double[] probabilities(double[] mean, double variance) {
    return ((ClassLikelihood) likelihood).probabilities(mean, variance, this::value);
  }

  /**
   * At a row with these values of the further latent functions, which have a weight, and of the
   * side columns.
   */
  public TrainedLikelihood at(double[] further, double share, double[] sides) {
    return extras.length == 0
        ? this
        : new TrainedLikelihood(
            likelihood,
            family,
            density,
            learned,
            extraNames,
            Doubles.concat(further, sides),
            share);
  }

  @Override
  public String family() {
    return family;
  }

  @Override
  public double weight() {
    return weight;
  }

  @Override
  public ScalarLikelihood.Conditional given(double f) {
    return likelihood().given(f, this::value);
  }

  @Override
  public double logDensity(double y, double f) {
    return density.at(Doubles.concat(new double[] {y, f}, extras));
  }

  private double value(String name) {
    int index = extraNames.indexOf(name);
    Double value = index < 0 ? learned.get(name) : Double.valueOf(extras[index]);
    if (value == null) {
      throw new InputException(
          "The likelihood asks for '%s', but its density declares only %s.",
          name,
          new TreeSet<>(
              Sets.filter(
                  learned.keySet(),
                  key ->
                      !key.equals("classes")
                          && !(key.endsWith("[0]")
                              && learned.containsKey(key.substring(0, key.length() - 3))))));
    }
    return value;
  }
}
