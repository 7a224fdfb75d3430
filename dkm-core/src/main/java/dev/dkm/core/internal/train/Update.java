package dev.dkm.core.internal.train;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.model.Assignment;
import dev.dkm.core.internal.model.Member;
import dev.dkm.core.internal.model.ModelDescription;
import dev.dkm.core.internal.model.ModelPart;
import dev.dkm.core.internal.model.TrainedModel;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.PlainRows;
import dev.dkm.core.internal.preprocess.RowFilters;
import dev.dkm.core.internal.preprocess.Rules;
import dev.dkm.engine.Workers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Adds rows to a trained model. One that holds its training rows is trained again where that
 * matters; otherwise each member's learner takes them in.
 */
public final class Update {
  /** With fewer rows, training again is quick, and the kernel still has much to learn. */
  private static final int FEW_ROWS = 200;

  /** The share of flagged new rows from which on they are a new region, and no stray values. */
  private static final double NOVEL = 0.1;

  /** The most rows that a model of format 2 holds. */
  private static final int MOST_HELD = 50_000;

  private static final String REMEDY =
      "train again on all rows, with --init to start from this model";

  private final Registry registry;
  private final Workers workers;
  private final TrainedModel model;
  private final Listener listener;

  public Update(Registry registry, Workers workers, Model model, Listener listener) {
    this.registry = registry;
    this.workers = workers;
    this.model = (TrainedModel) model;
    this.listener = listener;
  }

  public Model with(Dataset given) {
    Encoder encoder = model.info().encoder();
    if (!encoder.hasPlainColumns()) {
      throw new InputException(
          "A model of %s cannot take in rows; train again on all of them.",
          encoder.encoding().noun());
    }
    Dataset all = encoder.reviewed(given, registry, Optional.of(model), listener);
    Table rows = encoder.labelled(all, listener).table();
    if (rows.rows() == 0 && (all.rows() == 0 || model.keptRows().isEmpty())) {
      throw new InputException("No new row has a target; give labelled rows.");
    }
    TrainedModel updated = rows.rows() == 0 ? model : added(rows);
    return updated
        .keeping(
            encoder
                .review()
                .unlabelledRows()
                .filter(old -> updated.info().encoder().review().unlabelled().isEmpty()))
        .keeping(RowFilters.unlabelled(all, encoder.targets().names()))
        .from(Stream.concat(model.sources().stream(), given.sources().stream()).toList());
  }

  private TrainedModel added(Table rows) {
    Encoder encoder = model.info().encoder();
    Rows examples = encoder.encode(rows, Listener.SILENT);
    List<List<String>> flags = IntStream.range(0, rows.rows()).mapToObj(examples::flags).toList();
    long novel =
        flags.stream()
            .filter(own -> own.stream().anyMatch(flag -> !flag.startsWith("gap:")))
            .count();
    boolean newRegion = novel > NOVEL * rows.rows();
    Optional<Table> all = model.keptRows().map(kept -> new PlainRows(encoder).joined(kept, rows));
    Optional<String> varied =
        IntStream.range(0, rows.rows())
            .mapToObj(encoder.review().changed(rows))
            .flatMap(List::stream)
            .findFirst();
    if (varied.isPresent() || hasNewClass(rows)) {
      return retrained(
          all,
          rows,
          varied
                  .map(name -> "Column '" + name + "' was constant in training and now varies")
                  .orElse("The new rows have a new class")
              + ", and the model holds no rows to learn that with; train again on all rows");
    }
    boolean worthTraining =
        all.isPresent()
            && (newRegion
                || (lacking() == 0
                    && (all.get().rows() < FEW_ROWS || 2 * rows.rows() > all.get().rows())));
    Optional<ModelDescription> wider =
        novel == 0 || worthTraining ? Optional.empty() : widened(encoder.extendedBy(rows, true));
    // A few values outside the training range do no harm, but a category would be lost.
    if (worthTraining
        || (wider.isEmpty()
            && (newRegion
                || flags.stream()
                    .flatMap(List::stream)
                    .anyMatch(flag -> flag.startsWith("unseen:"))))) {
      return retrained(
          all,
          rows,
          novel
              + " new rows have a category or a value that the model cannot tell from others; "
              + REMEDY);
    }
    Optional<TrainedModel> updated =
        updated(wider.orElseGet(() -> knowing(encoder.extendedBy(rows, false))), rows, all);
    updated.ifPresent(
        done ->
            listener.note(
                "Added "
                    + ColumnText.rows(rows.rows())
                    + (done.info().validation().equals(model.info().validation())
                        ? ". The kernels, the calibration and the held-out scores are those"
                            + " from before."
                        : ".")));
    return updated.orElseGet(
        () ->
            retrained(
                all,
                rows,
                "This model holds no rows, and its likelihood has no closed form to add to; "
                    + REMEDY));
  }

  private boolean hasNewClass(Table rows) {
    List<String> classes = model.info().classes();
    return !classes.isEmpty()
        && RowFilters.withClasses(rows, model.info().targets().get(0), classes).rows()
            < rows.rows();
  }

  /**
   * The training rows that the model does not hold. Format 2 did not count the copies, so it is
   * doubted only where rows are known to be left out.
   */
  private long lacking() {
    Map<String, String> facts = model.info().provenance();
    long rows = Long.parseLong(facts.getOrDefault("rows", "0"));
    long lacking =
        rows
            - Long.parseLong(facts.getOrDefault("copies", "0"))
            - model.keptRows().map(Table::rows).orElse(0);
    return model.info().encoder().rules() > 2
            || rows > MOST_HELD
            || model.info().options().hasAny(Option.VALIDATION, Option.CALIBRATION)
        ? Math.max(0, lacking)
        : 0;
  }

  private TrainedModel retrained(Optional<Table> held, Table added, String otherwise) {
    Table all = held.orElseThrow(() -> new InputException("%s.", otherwise));
    if (lacking() > 0) {
      throw new InputException(
          "These rows need the model to be trained again, and it lacks %d of its training rows;"
              + " train on all rows together.",
          lacking());
    }
    listener.note(
        "Training again on the "
            + (all.rows() - added.rows())
            + " rows that the model holds and the "
            + added.rows()
            + " new ones.");
    PlainRows plain = new PlainRows(model.info().encoder());
    return (TrainedModel)
        new Fit(
                registry,
                workers,
                plain.withConstants(all, added),
                plain.reading(model.info().options(), registry),
                listener)
            .start();
  }

  /**
   * The model on columns with features for new values, if each of its members can tell those from
   * others.
   */
  private Optional<ModelDescription> widened(Encoder wider) {
    List<InputColumn> old = model.info().encoder().columns();
    List<Integer> sources = new ArrayList<>();
    for (int i = 0, at = 0; i < old.size(); at += old.get(i++).width()) {
      for (int j = 0; j < wider.columns().get(i).width(); j++) {
        sources.add(j < old.get(i).width() ? at + j : ~at);
      }
    }
    return changed(model.info(), wider, (part, member) -> member.predictor().widened(sources));
  }

  /** The model on columns of the same features, which may know more raw values. */
  private ModelDescription knowing(Encoder encoder) {
    return model.info().with(model.info().blocks(), encoder, model.info().provenance());
  }

  private Optional<TrainedModel> updated(ModelDescription start, Table rows, Optional<Table> all) {
    Encoder encoder = start.encoder().admitting(rows);
    Rows added = encoder.encode(rows, listener);
    Optional<Rows> whole = all.map(table -> encoder.encode(table, Listener.SILENT));
    Map<String, String> provenance = new LinkedHashMap<>(start.provenance());
    provenance.merge(
        "rows",
        Integer.toString(rows.rows()),
        (before, more) -> Long.toString(Long.parseLong(before) + rows.rows()));
    provenance.merge(
        "updatesSha256",
        Provenance.hash(rows, registry, Options.DEFAULTS, Rules.current(registry)),
        (before, more) -> before + "+" + more);
    return changed(
            start,
            encoder,
            (part, member) -> {
              Assignment own = part.assignment().on(encoder.schema());
              return part.isNoise()
                  ? Optional.of(member.weights())
                  : own.learner().update(own, member.weights(), added, whole);
            })
        .map(
            done ->
                new TrainedModel(done.with(done.blocks(), encoder, provenance), workers, List.of())
                    .knowingGroups(whole.orElse(added)));
  }

  /** A model with each member's weights changed; none if any member has none. */
  private static Optional<ModelDescription> changed(
      ModelDescription old,
      Encoder encoder,
      BiFunction<ModelPart, Member, Optional<Map<String, Matrix>>> change) {
    List<ModelPart> parts = new ArrayList<>();
    for (ModelPart part : old.blocks()) {
      List<Map<String, Matrix>> weights =
          part.members().stream().flatMap(member -> change.apply(part, member).stream()).toList();
      if (weights.size() < part.members().size()) {
        return Optional.empty();
      }
      parts.add(part.with(encoder.schema(), weights));
    }
    return Optional.of(old.with(parts, encoder, old.provenance()));
  }
}
