package dev.dkm.strings;

import dev.dkm.api.Option;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.spi.input.RawValues;
import dev.dkm.api.spi.input.SavedState;
import dev.dkm.api.spi.input.ValueKind;
import java.text.Normalizer;
import java.util.List;
import java.util.Optional;

/** Text. Unasked, it takes only prose; {@link ShortTexts} judges the rest. */
record TextKind(Option<List<String>> listing) implements ValueKind {
  static final String ID = "text";

  /** In characters: about 30,000 words. */
  private static final int LONGEST = 200_000;

  /** The words that make a text prose, in the mean. */
  private static final int PROSE = 5;

  @Override
  public int suitability(ColumnText cells) {
    if (!cells.census().isText()) {
      return 0;
    }
    List<String> distinct = Labels.distinct(cells);
    if (!Labels.areMostlyOwn(distinct, cells)) {
      return 0;
    }
    List<String> sample = Labels.sample(distinct);
    return sample.stream().mapToInt(label -> Labels.words(label).size()).average().orElse(0) < PROSE
        ? 0
        : 12;
  }

  @Override
  public Optional<Option<List<String>>> option() {
    return Optional.of(listing);
  }

  @Override
  public boolean answersWildcard(ColumnText cells) {
    return cells.census().isText();
  }

  @Override
  public String noun() {
    return "text";
  }

  @Override
  public String value(ColumnText cells, int row) {
    String text = cells.label(row);
    if (text.length() > LONGEST) {
      throw cells.wrong(
          row, "within the limit of 200,000 characters for a text; shorten or split it");
    }
    return Normalizer.normalize(text.replace("\r\n", "\n"), Normalizer.Form.NFC);
  }

  @Override
  public Analysis analyse(RawValues training, Optional<SavedState> state) {
    return new Texts(training, state);
  }
}
