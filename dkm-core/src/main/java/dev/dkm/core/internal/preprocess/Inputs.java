package dev.dkm.core.internal.preprocess;

import dev.dkm.api.Options;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Factories;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.DataKind;
import dev.dkm.api.spi.input.Encoding;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.SavedState;
import dev.dkm.api.spi.input.ValueKind;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.files.format.EncoderEntry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How a model's data becomes features: by its kind's own encoding, or column by column.
 *
 * @param kind the id of the {@link DataKind}, unless the data is a plain table
 * @param kinds that of each column's {@link ColumnKind}
 */
public record Inputs(
    Optional<String> kind, Encoding encoding, List<String> kinds, List<InputColumn> columns) {
  static final Encoding PLAIN_TABLE = () -> "a table";

  static Inputs of(EncoderEntry entry, Factories factories) {
    Optional<EncoderEntry.KindEntry> data = entry.data().stream().findFirst();
    return new Inputs(
        data.map(EncoderEntry.KindEntry::kind),
        data.map(
                own ->
                    factories
                        .create(DataKind.class, Spec.of(own.kind()))
                        .restore(state(own), entry.rules()))
            .orElse(PLAIN_TABLE),
        entry.inputs().stream().map(EncoderEntry.KindEntry::kind).toList(),
        entry.inputs().stream()
            .map(
                own ->
                    factories
                        .create(ColumnKind.class, Spec.of(own.kind()))
                        .restore(own.name(), state(own)))
            .toList());
  }

  /** Makes each of its kinds, so that a model can record their plugins. */
  public void use(Factories factories) {
    kind.ifPresent(id -> factories.create(DataKind.class, Spec.of(id)));
    kinds.stream().distinct().forEach(id -> factories.create(ColumnKind.class, Spec.of(id)));
  }

  /**
   * The options that list its columns by their kinds: all such options, or only those of columns of
   * a {@link ValueKind}, which a reader may need to name.
   */
  public Options listed(Registry registry, boolean all) {
    Options options = Options.DEFAULTS;
    for (Map.Entry<String, ColumnKind> kind : registry.all(ColumnKind.class).entrySet()) {
      List<String> own =
          IntStream.range(0, kinds.size())
              .filter(i -> kinds.get(i).equals(kind.getKey()))
              .mapToObj(i -> columns.get(i).name())
              .toList();
      if (kind.getValue().option().isPresent()
          && (all || (kind.getValue() instanceof ValueKind && !own.isEmpty()))) {
        options = options.with(kind.getValue().option().get(), own);
      }
    }
    return options;
  }

  public boolean isEmpty() {
    return columns.isEmpty();
  }

  public List<String> names() {
    return columns.stream().map(InputColumn::name).toList();
  }

  Shape shape() {
    return encoding
        .shape()
        .orElseGet(() -> Shape.row(columns.stream().mapToInt(InputColumn::width).sum()));
  }

  List<EncoderEntry.KindEntry> dataEntry() {
    return kind.map(id -> entry(id, "", encoding.state())).stream().toList();
  }

  List<EncoderEntry.KindEntry> columnEntries() {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> entry(kinds.get(i), columns.get(i).name(), columns.get(i).state()))
        .toList();
  }

  private static SavedState state(EncoderEntry.KindEntry entry) {
    return new SavedState(entry.numbers(), entry.texts());
  }

  private static EncoderEntry.KindEntry entry(String kind, String name, SavedState state) {
    return new EncoderEntry.KindEntry(kind, name, state.numbers(), state.texts());
  }
}
