package dev.dkm.strings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.spi.input.RawValues;
import java.util.List;
import org.junit.jupiter.api.Test;

class TokensTest {
  @Test
  void wordsAreFoundInAnyScriptWhateverTheirCaseAndForm() {
    assertThat(Tokens.words("Don't \uff30AY, \u0434\u0440\u0443\u0433! \u6771\u4eac"))
        .containsExactly("don't", "pay", "\u0434\u0440\u0443\u0433", "\u6771", "\u4eac");
  }

  @Test
  void runsOfCharactersStayWithinAWordAndDigitsAreAlike() {
    assertThat(Tokens.characters("Ab  7").keySet())
        .containsExactlyInAnyOrder(" a", " ab", " ab ", "ab", "ab ", "b ", " 0", " 0 ", "0 ");
  }

  @Test
  void aSpectrumIsTheCosineOfCountsAndSkipsGaps() {
    RawValues values = new RawValues(List.of("AAAC", "A-ACC", "G"));
    Spectrum pairs = new Spectrum(2);
    assertThat(values.terms(pairs, 0).dot(values.terms(pairs, 1)))
        .isCloseTo(3 / Math.sqrt(5 * 3), within(1e-6));
    assertThat(values.terms(pairs, 2).dot(values.terms(pairs, 2))).isEqualTo(1);
  }
}
