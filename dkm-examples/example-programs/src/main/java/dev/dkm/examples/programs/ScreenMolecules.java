package dev.dkm.examples.programs;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Suggestions;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * Screens a library of molecules. The library and the property are made up, so that it needs no
 * data.
 */
public final class ScreenMolecules {
  /** Substituents, and what each adds to the property. */
  private static final Map<String, Double> GROUPS =
      new TreeMap<>(
          Map.of(
              "C",
              0.5,
              "CC",
              1.0,
              "Cl",
              0.8,
              "F",
              0.2,
              "O",
              -0.7,
              "N",
              -1.2,
              "OC",
              0.0,
              "C(F)(F)F",
              1.4,
              "C#N",
              -0.4));

  private ScreenMolecules() {}

  /** Measures a tenth of the library, and prints the three molecules to measure next. */
  public static void main(String[] args) {
    Map<String, Double> truth = new LinkedHashMap<>();
    GROUPS.forEach(
        (a, first) ->
            GROUPS.forEach(
                (b, second) ->
                    GROUPS.forEach(
                        (c, third) ->
                            truth.put(
                                "n1c(" + a + ")c(" + b + ")cc(" + c + ")c1",
                                first + second + third))));
    List<String> smiles = List.copyOf(truth.keySet());
    Random random = new Random(1);
    List<String> made =
        random
            .ints(0, smiles.size())
            .distinct()
            .limit(smiles.size() / 10)
            .mapToObj(smiles::get)
            .toList();
    Table measured =
        Table.of(
            Column.of("smiles", made.toArray(String[]::new)),
            Column.of(
                "potency",
                made.stream()
                    .mapToDouble(own -> truth.getOrDefault(own, 0.0) + 0.1 * random.nextGaussian())
                    .toArray()));
    Table library = Table.of(Column.of("smiles", smiles.toArray(String[]::new)));

    Model model = Dkm.create().fit(measured, Options.target("potency"));
    Suggestions next =
        model.suggest(library, Options.DEFAULTS.with(Option.MAXIMISE, true).with(Option.COUNT, 3));

    for (int row = 0; row < next.rows().rows(); row++) {
      String molecule = next.rows().table().column("smiles").text(row);
      System.out.printf(
          Locale.ROOT,
          "%s %.2f predicted, %.2f true%n",
          molecule,
          next.predictions().estimate(row).mean(),
          truth.get(molecule));
    }
  }
}
