package dev.dkm.api;

import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Spec;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a model is and where it came from. Only the library implements it. */
public interface ModelInfo {
  /**
   * Members of one kind.
   *
   * @param model as {@link Option#MODEL} names it
   * @param share its weight in the predictions, averaged over the targets
   * @param holdsRows whether its members keep their training rows
   */
  record Part(String model, int members, double share, boolean holdsRows) {}

  /** The kind of model, as {@link Option#MODEL} names it; {@code auto} for a blend. */
  String model();

  /** What it predicts. */
  Task task();

  /** The target columns. */
  List<String> targets();

  /** The labels, in the order of their probabilities; empty for regression. */
  List<String> classes();

  /** The table columns that it reads; empty for images. */
  List<String> inputs();

  /** What training settled about its files, as the options to read others with. */
  Options reading();

  /** The shape of the images that it takes, if it takes images. */
  Optional<Shape> imageShape();

  /** The input layer and then the others, of the first part that has any. */
  List<Spec> layers();

  /** The likelihood. */
  Spec likelihood();

  /** The size of the ensemble. */
  int members();

  /** What the model is made of, in the order of the members. Only a blend has several parts. */
  List<Part> parts();

  /** Whether the noise varies with the inputs. */
  boolean hasLearnedNoise();

  /**
   * Scores on the rows that training held out; absent if it held none out. {@code baselineRmse} or
   * {@code baselineAccuracy} is that of always guessing the mean or the commonest class.
   */
  Optional<Scores> validation();

  /**
   * What its scores are compared with, in words, if that is not guessing the mean or the commonest
   * class.
   */
  Optional<String> baseline();

  /** The options that it was trained with, but for paths. */
  Options options();

  /** Each input's share of the predictions' sensitivity, largest first. */
  Map<String, Double> relevance();

  /**
   * For a classifier: up to 24 held-out rows whose own labels it found least likely, the least
   * first. They are counted from 0 among the rows that it trained on.
   */
  List<Integer> doubtedRows();

  /** A member's training loss at evenly spaced steps. */
  List<Double> lossHistory(int member);

  /** The data's hash, the options, and the versions of the software. */
  Map<String, String> provenance();
}
