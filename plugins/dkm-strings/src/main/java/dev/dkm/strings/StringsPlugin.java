package dev.dkm.strings;

import dev.dkm.api.Option;
import dev.dkm.api.OptionTopic;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.TableRule;
import java.util.List;

/** Text and sequences. ServiceLoader finds this class. */
public final class StringsPlugin implements Plugin {
  /** Columns of text. */
  public static final Option<List<String>> TEXT =
      Option.text("text", "A,B", "Columns to read as text, by their words and spelling.")
          .list()
          .about(OptionTopic.COLUMNS);

  /** Columns of DNA, RNA or protein. */
  public static final Option<List<String>> SEQUENCE =
      Option.text("sequence", "A,B", "Columns to read as DNA, RNA or protein.")
          .list()
          .about(OptionTopic.COLUMNS);

  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public void register(Extensions extensions) {
    extensions.add(
        ColumnKind.class,
        TextKind.ID,
        "Text in any script, by its words and character n-grams",
        settings -> new TextKind(TEXT));
    extensions.add(
        ColumnKind.class,
        SequenceKind.ID,
        "DNA, RNA or protein, by its substrings and any aligned positions",
        settings -> new SequenceKind(SEQUENCE));
    extensions.add(
        TableRule.class,
        "texts",
        "Reads short or repeated labels as text, where their words tell of the target",
        settings -> new ShortTexts(TEXT, settings));
    extensions.add(
        ColumnKernel.class,
        "ngram",
        "The cosine of texts' weighted words, and of their character n-grams",
        settings -> new NgramKernel());
    extensions.add(
        ColumnKernel.class,
        "spectrum",
        "The cosine of sequences' counts of substrings (k)",
        settings -> new Spectrum(settings.integer("k", 3, 1, 32)));
    extensions.add(TEXT);
    extensions.add(SEQUENCE);
  }
}
