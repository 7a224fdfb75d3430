package dev.dkm.files.format;

import dev.dkm.api.spi.Spec;
import java.util.List;
import java.util.Map;

/**
 * How data becomes features and targets.
 *
 * @param rules the edition of the rules by which it does so
 * @param data its kind, unless it is a plain table
 * @param inputs the table's columns that make up the features, if any do
 * @param missing more spellings of a gap
 * @param notMissing usual spellings of a gap that are values
 * @param decimalComma whether the training table had decimal commas
 * @param offered how many columns could have been inputs
 * @param places of the inputs among those
 * @param vector whether those were the entries of one vector
 * @param reader the one that the user chose, if any
 * @param constants the value of each column that was left out for having only one
 * @param unlabelled by input column, the cells of rows that had no target
 */
public record EncoderEntry(
    int rules,
    @MayBeAbsent List<KindEntry> data,
    List<KindEntry> inputs,
    TargetsEntry targets,
    @MayBeAbsent List<SideEntry> sides,
    @MayBeAbsent List<String> missing,
    @MayBeAbsent List<String> notMissing,
    @MayBeAbsent boolean decimalComma,
    @MayBeAbsent int offered,
    @MayBeAbsent List<Integer> places,
    @MayBeAbsent boolean vector,
    @MayBeAbsent List<Spec> reader,
    @MayBeAbsent List<String> tableRules,
    @MayBeAbsent Map<String, String> constants,
    @MayBeAbsent Map<String, List<String>> unlabelled) {
  /** A column's mean and standard deviation. */
  public record ScalingEntry(double mean, double sd) {}

  /** A fitted column or data set: the id of its kind, and whatever that saves. */
  public record KindEntry(
      String kind,
      @MayBeAbsent String name,
      @MayBeAbsent Map<String, List<Double>> numbers,
      @MayBeAbsent Map<String, List<String>> texts) {}

  /**
   * The target columns, with either classes or scalings. The support is POSITIVE, UNIT or empty.
   * The usual values are each target's mean and sd, or each class's share as a mean.
   */
  public record TargetsEntry(
      List<String> names,
      List<String> classes,
      List<ScalingEntry> scalings,
      boolean log,
      boolean counts,
      @MayBeAbsent String support,
      @MayBeAbsent List<ScalingEntry> usual,
      @MayBeAbsent Map<String, Double> floors,
      @MayBeAbsent Map<String, Double> ceilings,
      @MayBeAbsent List<Double> balance) {}

  /** A side column, the table's column that holds it, and the value of a gap. */
  public record SideEntry(
      String name,
      String column,
      String kind,
      double fallback,
      @MayBeAbsent boolean dayFirst,
      @MayBeAbsent List<Double> classFactors) {}
}
