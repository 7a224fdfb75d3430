package dev.dkm.molecules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MoleculesTest {
  private static final Dkm DKM = Dkm.create();
  private static final Options QUICK = Options.target("y").with(Option.STEPS, 20);
  private static final List<String> ENDS = List.of("O", "N", "Cl", "C(=O)O", "c1ccccc1", "Br");
  private static final Table CHAINS =
      Table.of(
          Column.of(
              "smiles",
              IntStream.range(0, 60)
                  .mapToObj(i -> "C".repeat(1 + i / 6) + ENDS.get(i % 6))
                  .toArray(String[]::new)),
          Column.of(
              "y",
              IntStream.range(0, 60)
                  .mapToDouble(
                      i ->
                          0.3 * Math.floorDiv(i, 6) + (i % 6 == 2 ? 3 : 0) + 0.05 * Math.sin(7 * i))
                  .toArray()));
  private static final Model MODEL = DKM.fit(CHAINS, QUICK);

  private static Table of(String... smiles) {
    return Table.of(Column.of("smiles", smiles));
  }

  @ParameterizedTest
  @CsvSource({
    "CCO,OCC",
    "c1ccccc1C,CC1=CC=CC=C1",
    "[H]OC([H])([H])C,CCO",
    "c1cc[nH]c1,N1C=CC=C1",
    "C[C@H](N)C(=O)O,OC(=O)[C@@H](N)C"
  })
  void twoSpellingsPredictTheSame(String first, String second) throws IOException {
    Model loaded = DKM.load(new ByteArrayInputStream(Samples.bytes(MODEL)));
    assertThat(Samples.answers(loaded, of(first))).isEqualTo(Samples.answers(MODEL, of(second)));
  }

  @Test
  void itLearnsWhichFragmentMatters() {
    assertThat(MODEL.info().validation().orElseThrow().get("rmse")).isLessThan(0.4);
    assertThat(MODEL.explainPieces(CHAINS).get("smiles").entrySet().iterator().next())
        .satisfies(
            first -> {
              assertThat(first.getKey()).contains("Cl");
              assertThat(first.getValue()).isBetween(1.5, 3.5);
            });
  }

  @Test
  void anInvalidSmilesIsNamed() {
    Samples.assertRefused(() -> MODEL.predict(of("CCO", "C1CC(")), "Row 2", "C1CC(", "SMILES");
    Samples.assertRefused(
        () ->
            DKM.fit(
                CHAINS.replacing(
                    Column.of(
                        "smiles",
                        IntStream.range(0, 60)
                            .mapToObj(
                                row -> row == 40 ? "c1cccc1" : CHAINS.column("smiles").text(row))
                            .toArray(String[]::new))),
                QUICK),
        "Row 41",
        "SMILES");
    Samples.assertRefused(() -> MODEL.predict(of("C".repeat(10_001))), "limit");
  }

  @Test
  void aStrangeMoleculeAndAGapAreFlaggedAndDoubted() {
    Predictions all = MODEL.predict(of("CCC(C)CCO", "F[U](F)(F)(F)(F)F", "", "[Na+].[Cl-]"));
    assertThat(IntStream.range(0, 3).mapToObj(all::flags))
        .containsExactly(List.of(), List.of("outside:smiles"), List.of("gap:smiles"));
    assertThat(IntStream.range(1, 4).mapToDouble(row -> all.estimate(row).sd()))
        .allMatch(sd -> sd > 1);
  }

  @Test
  void theFingerprintKernelIsMinMax() {
    Model model =
        DKM.fit(
            CHAINS,
            QUICK
                .with(Option.MODEL, "gp")
                .with(Option.FOLDS, 1)
                .with(Option.KERNEL, Spec.parse("fingerprint[smiles]")));
    Matrix gram = model.gram(of("CC", "CCC"), Options.DEFAULTS, Listener.SILENT);
    // Ethane has two methyls and one bond's fragment. Propane has two methyls, a methylene, two of
    // a methyl with its neighbour, and the whole.
    assertThat(gram.get(0, 1) / gram.get(0, 0)).isCloseTo(2.0 / 7, within(1e-6));
  }

  @Test
  void codesAndElementsAreNoMolecules() {
    for (String format : List.of("C%d", "SN%dC", "Cat %d")) {
      assertThat(
              DKM.inspect(
                      Table.of(
                          Column.of(
                              "a",
                              IntStream.range(0, 90)
                                  .mapToObj(i -> String.format(Locale.ROOT, format, i % 9 + 1))
                                  .toArray(String[]::new))),
                      Options.DEFAULTS)
                  .get("a"))
          .contains("categories");
    }
  }
}
