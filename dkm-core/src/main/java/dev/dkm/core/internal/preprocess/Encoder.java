package dev.dkm.core.internal.preprocess;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Factories;
import dev.dkm.api.spi.SideColumn;
import dev.dkm.api.spi.input.Encoding;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.TableRule;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.Schema;
import dev.dkm.files.format.EncoderEntry;
import dev.dkm.files.format.Untyped;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;

/**
 * A model's preprocessing, fitted on its training rows.
 *
 * @param rules the edition of {@link Rules#encoding}
 */
public record Encoder(
    int rules,
    Inputs inputs,
    Targets targets,
    List<SideInput> sides,
    Conventions spelling,
    InputPlaces places,
    Review review) {
  public static Encoder of(EncoderEntry entry, Factories factories) {
    return new Encoder(
        new Rules(entry.rules(), 1, List.of()).encoding(),
        Inputs.of(entry, factories),
        Targets.of(entry.targets()),
        entry.sides().stream().map(SideInput::of).toList(),
        new Conventions(
            entry.missing(),
            entry.notMissing(),
            entry.decimalComma(),
            entry.reader().stream().findFirst()),
        new InputPlaces(entry.offered(), entry.places(), entry.vector()),
        new Review(entry.tableRules(), entry.constants(), entry.unlabelled()));
  }

  public EncoderEntry toEntry() {
    return new EncoderEntry(
        rules,
        inputs.dataEntry(),
        inputs.columnEntries(),
        targets.toEntry(),
        sides.stream().map(SideInput::toEntry).toList(),
        spelling.missing(),
        spelling.notMissing(),
        spelling.decimalComma(),
        places.count(),
        places.places(),
        places.vector(),
        spelling.reader().stream().toList(),
        review.rules(),
        review.constants(),
        review.unlabelled());
  }

  public Encoder with(Review other) {
    return new Encoder(rules, inputs, targets, sides, spelling, places, other);
  }

  public Encoder with(InputPlaces others) {
    return new Encoder(rules, inputs, targets, sides, spelling, others, review);
  }

  public Encoding encoding() {
    return inputs.encoding();
  }

  public List<InputColumn> columns() {
    return inputs.columns();
  }

  public Shape features() {
    return inputs.shape();
  }

  public Schema schema() {
    return new Schema(
        features(),
        columns(),
        encoding().isSpatial(),
        targets.task(),
        targets.outputs(),
        targets.names(),
        targets.scalings(),
        sideNames());
  }

  /**
   * Whether each input is a column that means something on its own, so that rows can be made up of
   * columns.
   */
  public boolean hasPlainColumns() {
    return !inputs.isEmpty() && encoding().kernel().isEmpty() && !encoding().linksRows();
  }

  /**
   * The rows that have a target, once the model's rules have screened them. A model that is given
   * is being updated.
   */
  public Dataset screened(
      Dataset data, Factories factories, Optional<Model> model, Listener listener) {
    return labelled(reviewed(data, factories, model, listener), listener);
  }

  public Dataset labelled(Dataset rows, Listener listener) {
    return RowFilters.labelled(rows, targets.names(), rules, listener);
  }

  /** The same, with those that have none. */
  public Dataset reviewed(
      Dataset data, Factories factories, Optional<Model> model, Listener listener) {
    Dataset rows = seen(data, listener);
    if (!review.rules().isEmpty()) {
      targets.names().forEach(rows.table()::column);
      rows =
          review.screened(
              factories,
              rows.table(),
              table ->
                  new TableRule.Case(
                      model.isPresent() ? TableRule.Purpose.UPDATING : TableRule.Purpose.SCORING,
                      table,
                      targets.names(),
                      inputs.names(),
                      Options.DEFAULTS.with(Option.TASK, targets.task()),
                      model,
                      listener));
    }
    return rows;
  }

  /** Without the ends of its targets' ranges that some rows lie beyond. */
  public Encoder admitting(Table table) {
    return new Encoder(
        rules,
        inputs,
        targets.with(targets.answers().admitting(table)),
        sides,
        spelling,
        places,
        review);
  }

  /** How much each row counts in a score. */
  public IntToDoubleFunction weights(Dataset data) {
    double[] cells =
        sides.stream()
            .filter(side -> side.name().equals(SideColumn.WEIGHT.option().name()))
            .findFirst()
            .map(side -> side.read(data.table()))
            .orElse(new double[0]);
    return row -> row >= cells.length || Double.isNaN(cells[row]) ? 1 : cells[row];
  }

  /** The side column that holds each row's group. */
  public Optional<SideInput> group() {
    return sides.stream().filter(SideInput::isGroup).findFirst();
  }

  public Rows encode(Dataset data, Listener listener) {
    return new EncodedData(this, seen(data, listener), listener);
  }

  /** With the inputs of another model, and its targets if they are the same as these. */
  public Encoder following(Encoder other) {
    return new Encoder(
        other.rules,
        other.inputs,
        other.targets.covers(targets) ? other.targets.with(targets.answers()) : targets,
        sides,
        spelling,
        other.places,
        review);
  }

  /**
   * Knowing a table's raw values; if {@code wider}, also with features for its other new values.
   */
  public Encoder extendedBy(Table table, boolean wider) {
    return new Encoder(
        rules,
        new Inputs(
            inputs.kind(),
            encoding(),
            inputs.kinds(),
            columns().stream()
                .map(
                    column ->
                        wider || !column.values().isEmpty()
                            ? column.extendedBy(new ColumnText(table, column.name()))
                            : column)
                .toList()),
        targets,
        sides,
        spelling,
        places,
        review);
  }

  List<String> sideNames() {
    return sides.stream().map(SideInput::name).toList();
  }

  /** The data with the names and columns that training saw. */
  private Dataset seen(Dataset given, Listener listener) {
    if (!encoding().takes(given)) {
      throw new InputException(
          "The model takes %s, not %s; give it the same kind of data that it was trained on.",
          encoding().noun(), given.noun());
    }
    return encoding().adapt(spelled(given, listener), inputs.names(), targets.names());
  }

  /** The data with training's names and spellings. */
  Dataset spelled(Dataset given, Listener listener) {
    List<String> names = inputs.names();
    Dataset data =
        Conventions.matched(
            spelling.applied(rules < 3 ? Untyped.of(given) : given),
            Stream.of(
                    names.stream(), targets.names().stream(), sides.stream().map(SideInput::column))
                .flatMap(some -> some)
                .toList(),
            listener);
    if (data instanceof Table table && table.spelling().get(Option.SPARSE).orElse(false)) {
      data = SparseRows.filled(table, names, review.constants().keySet(), targets.names());
    }
    return data;
  }
}
