package dev.dkm.graph;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.SparseMatrix;
import dev.dkm.api.spi.input.DataKind;
import dev.dkm.api.spi.input.Encoding;
import dev.dkm.api.spi.input.SavedState;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** A table whose rows are linked. Its columns are read as any table's. */
final class LinkedKind implements DataKind {
  /**
   * Equal rows are different nodes, a sum is one too, and it is the links that say which rows
   * belong together.
   */
  private static final List<String> MISLEADING_RULES = List.of("copies", "totals", "groups");

  /** What a model remembers of how its links are read. */
  private record Fitted(String idColumn, boolean directed) implements Encoding {
    @Override
    public String noun() {
      return "linked rows";
    }

    @Override
    public boolean linksRows() {
      return true;
    }

    @Override
    public SavedState state() {
      return SavedState.EMPTY
          .withTexts("id", List.of(idColumn))
          .withNumbers("directed", directed ? List.of(1.0) : List.of());
    }

    @Override
    public Options reading() {
      return Options.DEFAULTS
          .with(GraphPlugin.ID_COLUMN, idColumn)
          .with(GraphPlugin.DIRECTED, directed);
    }

    @Override
    public Dataset adapt(Dataset data, List<String> inputs, List<String> targets) {
      Table table = data.table();
      if (table.links().isEmpty()) {
        throw new InputException(
            "The model predicts a row from those that it is linked to; give the links with"
                + " --edges.");
      }
      for (String name : inputs) {
        if (table.column(name).links().isEmpty()) {
          throw new InputException(
              "Column '%s' was changed after the rows were linked; link them again.", name);
        }
      }
      return data;
    }
  }

  @Override
  public Optional<Dataset> read(
      Path path, Options options, BiFunction<Path, Options, Dataset> reader) {
    return options
        .get(GraphPlugin.EDGES)
        .map(
            edges -> {
              if (!(reader.apply(path, options.without(Option.LIMIT)) instanceof Table nodes)) {
                throw new InputException(
                    "--edges links the rows of a table, and %s is none; drop it.", path);
              }
              return new EdgeList(nodes, options)
                  .linkedByFile(
                      reader
                          .apply(Path.of(edges), Options.DEFAULTS.with(Option.HEADER, false))
                          .table());
            });
  }

  @Override
  public boolean takes(Dataset data, Options options) {
    boolean linked = data instanceof Table table && table.links().isPresent();
    if (!linked && options.hasAny(GraphPlugin.EDGES)) {
      throw new InputException(
          "--edges is given, and the data has no links; read it with the same options, or use"
              + " GraphPlugin.link.");
    }
    return linked;
  }

  @Override
  public Optional<Options> asTable(Dataset data, Options options) {
    if (options
        .get(Option.VALIDATION)
        .filter(value -> Double.isNaN(Cells.number(value, false)))
        .isPresent()) {
      throw new InputException(
          "Linked rows are validated within their graph; give --validation a share, such as 0.2.");
    }
    if (options.hasAny(Option.TIME_COLUMN)) {
      throw new InputException("Linked rows are no time series; drop --time-column or --edges.");
    }
    return Optional.of(
        options
            .plus(Option.IGNORE, List.of(EdgeList.idColumn(data.table(), options)))
            .plus(Option.SKIP_RULES, MISLEADING_RULES));
  }

  @Override
  public void digest(Dataset data, Consumer<ByteBuffer> hash, int edition) {
    SparseMatrix links = data.table().links().orElseThrow().weights();
    for (int row = 0; row < links.rows(); row++) {
      ByteBuffer line =
          ByteBuffer.allocate(
                  Integer.BYTES
                      + (links.start(row + 1) - links.start(row)) * (Integer.BYTES + Double.BYTES))
              .putInt(-1);
      for (int k = links.start(row); k < links.start(row + 1); k++) {
        line.putInt(links.column(k)).putDouble(links.value(k));
      }
      hash.accept(line.flip());
    }
  }

  @Override
  public Encoding fit(Dataset data, Options options, int edition) {
    return new Fitted(
        EdgeList.idColumn(data.table(), options), options.get(GraphPlugin.DIRECTED).orElse(false));
  }

  @Override
  public Encoding restore(SavedState state, int edition) {
    return new Fitted(state.texts("id").get(0), !state.numbers("directed").isEmpty());
  }
}
