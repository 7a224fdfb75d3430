package dev.dkm.core.internal.train;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.spi.SideColumn;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.plugin.Readers;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.Folds;
import dev.dkm.core.internal.preprocess.JoinedRows;
import dev.dkm.core.internal.preprocess.Rules;
import dev.dkm.core.internal.preprocess.TrainingData;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The examples that a run trains on, and those that it holds out.
 *
 * @param examples the training data's, then those of any validation data
 * @param members how many folds there are
 * @param aside the rows that no member trains on
 * @param hashes of the data, and of whatever else the run reads
 * @param independent as in {@link dev.dkm.core.internal.blend.Validation#of}
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing changes it.
record RunData(
    TrainingData prepared,
    Rows examples,
    int members,
    Folds folds,
    int[] aside,
    Map<String, String> hashes,
    int independent) {
  static final int ENSEMBLE_FOLDS = 5;
  static final int FEWEST_ROWS_FOR_FOLDS = 4;
  private static final int FEWEST_BEFORE_EDITION_3 = 10;

  /** Deals the rows, and reads any validation data. */
  static RunData of(
      TrainingData prepared,
      Rows own,
      Map<String, String> hashed,
      Options options,
      Rules rules,
      Registry registry,
      Optional<Dataset> heldOut,
      Listener listener) {
    Encoder encoder = prepared.encoder();

    Optional<String> validation = options.get(Option.VALIDATION);
    Optional<String> file = validation.filter(value -> options.hasPath(Option.VALIDATION));
    double share =
        validation.isPresent()
            ? validation.filter(value -> file.isEmpty()).map(RunData::share).orElse(0.0)
            : options.get(Option.CALIBRATION).orElse(0.0);
    boolean single =
        encoder.encoding().isSpatial()
            || own.size() < (rules.isWary() ? FEWEST_ROWS_FOR_FOLDS : FEWEST_BEFORE_EDITION_3)
            || validation.isPresent()
            || share > 0;
    int members =
        options.get(Option.FOLDS).orElse(single ? 1 : Math.min(own.size(), ENSEMBLE_FOLDS));
    Folds folds =
        new Folds(prepared, own, options, members, share, rules, registry.splitter(options));

    int independent = rules.isWary() ? folds.independent() : 0;
    if (file.isEmpty() && heldOut.isEmpty()) {
      if (share > 0 && folds.aside().length == 0) {
        throw new InputException(
            "A share of %s holds out none of the %d rows; give a larger one.", share, own.size());
      }
      return new RunData(prepared, own, members, folds, folds.aside(), hashed, independent);
    }
    try {
      Options reading =
          options
              .with(encoder.encoding().reading())
              .with(Option.SPLIT, "test")
              .without(Option.LIMIT);
      Dataset data =
          encoder.screened(
              heldOut.orElseGet(
                  () -> new Readers(registry).read(Path.of(file.orElseThrow()), reading, listener)),
              registry,
              Optional.empty(),
              listener);
      if (data.rows() == 0) {
        throw new InputException(
            "No row of %s has a target; give labelled data.", file.orElse("those held out"));
      }
      Rows more = encoder.encode(data, listener);
      // A label that training lacks should show now, and not after the training.
      more.target(0, 0);
      Map<String, String> hashes = new LinkedHashMap<>(hashed);
      hashes.put("validation", Provenance.hash(data, registry, options, rules));
      return new RunData(
          prepared,
          new JoinedRows(own, more),
          members,
          folds,
          IntStream.range(own.size(), own.size() + more.size()).toArray(),
          hashes,
          rules.isWary()
              ? independent(more, encoder.schema().sides().indexOf(SideColumn.GROUP))
              : 0);
    } catch (InputException e) {
      throw e.at(Option.VALIDATION);
    }
  }

  /** The options that are set to a path. */
  static List<Option<?>> paths(Options options, Registry registry) {
    return registry.options().stream().filter(options::hasPath).toList();
  }

  Encoder encoder() {
    return prepared.encoder();
  }

  /** The most rows that one member trains on. */
  int trainingRows() {
    return IntStream.range(0, members).map(k -> folds.training(k).length).max().orElseThrow();
  }

  /** The rows that score and calibrate a member: its part of those set aside, or else its fold. */
  int[] heldOut(int member) {
    if (aside.length > 0) {
      return IntStream.iterate(member, i -> i < aside.length, i -> i + members)
          .map(i -> aside[i])
          .toArray();
    }
    return members > 1 ? folds.heldOut(member) : new int[0];
  }

  /**
   * Those of some rows that are no copies. If all are, as groups can make them, it is all of them.
   */
  int[] distinct(int[] rows) {
    int[] distinct = IntStream.of(rows).filter(row -> !folds.isCopy(row)).toArray();
    return distinct.length > 0 ? distinct : rows;
  }

  int copies() {
    return (int) IntStream.range(0, examples.size()).filter(folds::isCopy).count();
  }

  /** One hash of all that the run reads. */
  String hash() {
    return String.join("+", hashes.values());
  }

  private static int independent(Rows held, int group) {
    return group < 0
        ? held.size()
        : (int)
            IntStream.range(0, held.size())
                .mapToDouble(row -> held.side(row, group))
                .distinct()
                .count();
  }

  private static double share(String validation) {
    double share = Cells.number(validation, false);
    if (!(share > 0 && share < 1)) {
      throw new InputException(
          "--validation is %s; give a share between 0 and 1, or a path such as ./%s.",
          validation, validation);
    }
    return share;
  }
}
