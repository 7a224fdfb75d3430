package dev.dkm.formats;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.data.Lines;
import dev.dkm.data.Parts;
import dev.dkm.strings.StringsPlugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads named sequences. Their column has the name that {@code --sequence} gives, as a model does.
 */
final class FastaReader implements Parts.Reader {
  /** A table's first cell may begin with the same sign. */
  private static final Pattern START =
      Pattern.compile("\\s*+(?:;.*+\\R)*+>.*+\\R++[A-Za-z*-]{8,}+\\h*+(?:\\R|\\z)");

  @Override
  public int suitability(Path path) {
    return (Files.isRegularFile(path)
                && path.toString().matches("(?i).*\\.(fasta|fas?|f[anf]a|ffn)(\\.gz)?"))
            || START.matcher(Lines.start(path)).lookingAt()
        ? 20
        : 0;
  }

  @Override
  public void read(Path path, Options options, Listener listener, Parts parts) throws IOException {
    String name =
        options.get(StringsPlugin.SEQUENCE).stream()
            .flatMap(List::stream)
            .findFirst()
            .orElse("sequence");
    parts.begin(
        Stream.concat(
                Stream.of("id", "description").map(own -> own.equals(name) ? "fasta_" + own : own),
                Stream.of(name))
            .toList(),
        options.without(Option.CATEGORICAL),
        (place, cells) -> Column.declared(cells.name(), "", cells.size(), cells::text));
    Entries entries = new Entries(path, parts);
    new Lines(path, options, listener).each(entries);
    if (entries.first == 0) {
      throw new InputException("%s holds no sequence; check that it is a FASTA file.", path);
    }
    entries.end();
    parts.end();
  }

  /** Joins each header with the lines after it. */
  private static final class Entries implements Lines.Reader {
    private final Path path;
    private final Parts parts;
    private final StringBuilder sequence = new StringBuilder();
    private String header = "";

    /** The header's line; 0 before the first. */
    private int first;

    Entries(Path path, Parts parts) {
      this.path = path;
      this.parts = parts;
    }

    @Override
    public void line(int number, String line) {
      if (line.startsWith(">")) {
        end();
        header = line.substring(1).strip();
        first = number;
      } else if (!line.isBlank() && !line.startsWith(";")) {
        if (first == 0) {
          throw new InputException(
              "%s, line %d: a sequence has no name; put a line such as >first above it.",
              path, number);
        }
        sequence.append(line.strip());
      }
    }

    void end() {
      if (first > 0) {
        List<String> words = List.of(header.split("\\s+", 2));
        parts.add(
            first,
            List.of(words.get(0), words.size() > 1 ? words.get(1) : "", sequence.toString()));
        sequence.setLength(0);
      }
    }
  }
}
