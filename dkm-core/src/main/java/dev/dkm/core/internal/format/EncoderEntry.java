package dev.dkm.core.internal.format;

import java.util.List;

/**
 * How data becomes features and targets.
 *
 * @param rules the edition of the rules by which it does so
 * @param inputs empty for images
 * @param pixels the scaling of an image's values, if they have one
 * @param missing more spellings of a gap
 * @param notMissing usual spellings of a gap that are values
 * @param decimalComma whether the training table had decimal commas
 * @param offered how many columns could have been inputs
 * @param places of the inputs among those
 * @param vector whether those were the entries of one vector
 */
public record EncoderEntry(
    int rules,
    List<InputEntry> inputs,
    ShapeEntry features,
    @MayBeAbsent List<ScalingEntry> pixels,
    TargetsEntry targets,
    @MayBeAbsent List<SideEntry> sides,
    @MayBeAbsent List<String> missing,
    @MayBeAbsent List<String> notMissing,
    @MayBeAbsent boolean decimalComma,
    @MayBeAbsent int offered,
    @MayBeAbsent List<Integer> places,
    @MayBeAbsent boolean vector) {
  /** A column's mean and standard deviation. */
  public record ScalingEntry(double mean, double sd) {}

  /**
   * An input column, whose kind is NUMBER, DATE, DATE_DAY_FIRST, DATE_MONTH_FIRST or CATEGORY.
   *
   * @param values those that sum up the training rows, once scaled
   * @param shares of the rows at each of those, or in each category
   * @param limited whether values beyond those are drawn in
   */
  public record InputEntry(
      String name,
      String kind,
      ScalingEntry scaling,
      boolean gapFlag,
      List<String> categories,
      List<String> rare,
      @MayBeAbsent List<Double> values,
      @MayBeAbsent List<Double> shares,
      @MayBeAbsent boolean limited) {}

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
      @MayBeAbsent List<ScalingEntry> usual) {}

  /** A side column, the table's column that holds it, and the value of a gap. */
  public record SideEntry(
      String name,
      String column,
      String kind,
      double fallback,
      @MayBeAbsent boolean dayFirst,
      @MayBeAbsent List<Double> classFactors) {}
}
