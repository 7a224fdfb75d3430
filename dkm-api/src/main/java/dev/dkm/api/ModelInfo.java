package dev.dkm.api;

import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Spec;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a model is and where it came from. Only the library implements it. */
public interface ModelInfo {
  /** The kind of model, as {@link Option#MODEL} names it. */
  String model();

  /** What it predicts. */
  Task task();

  /** The target columns. */
  List<String> targets();

  /** The labels, in the order of their probabilities; empty for regression. */
  List<String> classes();

  /** The table columns that it reads; empty for images. */
  List<String> inputs();

  /** The shape of the images that it takes, if it takes images. */
  Optional<Shape> imageShape();

  /** The input layer, then the others. */
  List<Spec> layers();

  /** The likelihood. */
  Spec likelihood();

  /** The size of the ensemble. */
  int members();

  /** Scores on the rows that training held out; absent if it held none out. */
  Optional<Scores> validation();

  /** Each input's share of the predictions' sensitivity, largest first. */
  Map<String, Double> relevance();

  /** A member's training loss at evenly spaced steps. */
  List<Double> lossHistory(int member);

  /** The data's hash, the options, and the versions of the software. */
  Map<String, String> provenance();
}
