package dev.dkm.core.internal.preprocess;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Factories;
import dev.dkm.api.spi.input.Encoding;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.Schema;
import dev.dkm.core.internal.format.EncoderEntry;
import java.util.List;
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
    InputPlaces places) {
  public static Encoder of(EncoderEntry entry, Factories factories) {
    return new Encoder(
        new Rules(entry.rules(), 1, List.of()).encoding(),
        Inputs.of(entry, factories),
        Targets.of(entry.targets()),
        entry.sides().stream().map(SideInput::of).toList(),
        new Conventions(entry.missing(), entry.notMissing(), entry.decimalComma()),
        new InputPlaces(entry.offered(), entry.places(), entry.vector()));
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
        places.vector());
  }

  public Encoder with(InputPlaces others) {
    return new Encoder(rules, inputs, targets, sides, spelling, others);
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
    return !inputs.isEmpty() && encoding().kernel().isEmpty();
  }

  /** The rows that have a target. */
  public Dataset labelled(Dataset data, Listener listener) {
    return RowFilters.labelled(seen(data, listener), targets.names(), rules, listener);
  }

  public Rows encode(Dataset data, Listener listener) {
    return new EncodedData(this, seen(data, listener), listener);
  }

  /** With the inputs of another model, and its targets if they are the same as these. */
  public Encoder following(Encoder other) {
    return new Encoder(
        other.rules,
        other.inputs,
        other.targets.covers(targets) ? other.targets : targets,
        sides,
        spelling,
        other.places);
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
        places);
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
    List<String> names = inputs.names();
    Dataset data =
        Conventions.matched(
            spelling.applied(given),
            Stream.of(
                    names.stream(), targets.names().stream(), sides.stream().map(SideInput::column))
                .flatMap(some -> some)
                .toList(),
            listener);
    if (data instanceof Table table && table.spelling().get(Option.SPARSE).orElse(false)) {
      data =
          new Table(
              Stream.concat(
                      table.columns().stream(),
                      names.stream()
                          .filter(name -> !table.has(name))
                          .map(name -> Column.of(name, new double[table.rows()])))
                  .toList(),
              table::place,
              table.spelling());
    }
    return encoding().adapt(data, names, targets.names());
  }
}
