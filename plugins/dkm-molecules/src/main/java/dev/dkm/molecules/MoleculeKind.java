package dev.dkm.molecules;

import dev.dkm.api.Option;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.spi.input.RawValues;
import dev.dkm.api.spi.input.SavedState;
import dev.dkm.api.spi.input.ValueKind;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Molecules, each under its canonical SMILES. */
record MoleculeKind(Option<List<String>> listing) implements ValueKind {
  static final String ID = "molecule";

  /** In characters: a protein of about 500 residues. */
  private static final int LONGEST = 10_000;

  private static final int SAMPLE = 100;

  /** Fewer different ones are categories. */
  private static final int FEWEST = 8;

  /** The share that must be valid. The others are then slips, which get an error. */
  private static final double MOST = 0.8;

  /** A quick look, which spares other tables the loading of CDK. */
  private static final Pattern ALIKE =
      Pattern.compile("(?=.*[Cc])(?:Cl|Br|[BCNOPSFIbcnops\\d()=#%/\\\\.:+*-]|\\[[^\\]]++])++");

  @Override
  public int suitability(ColumnText cells) {
    if (!cells.census().isText()) {
      return 0;
    }
    List<String> sample =
        cells.labels().filter(label -> !label.isEmpty()).distinct().limit(SAMPLE).toList();
    List<String> alike =
        sample.stream()
            .filter(label -> label.length() <= LONGEST && ALIKE.matcher(label).matches())
            .toList();
    return sample.size() >= FEWEST
            && alike.size() >= MOST * sample.size()
            && alike.stream().filter(label -> Smiles.canonical(label).isPresent()).count()
                >= MOST * sample.size()
        ? 16
        : 0;
  }

  @Override
  public Optional<Option<List<String>>> option() {
    return Optional.of(listing);
  }

  @Override
  public String noun() {
    return "molecules";
  }

  @Override
  public String value(ColumnText cells, int row) {
    String smiles = cells.label(row);
    if (smiles.length() > LONGEST) {
      throw cells.wrong(
          row, "within the limit of 10,000 characters for a molecule; leave its row out");
    }
    return Smiles.canonical(smiles)
        .orElseThrow(
            () ->
                cells.wrong(
                    row,
                    "a valid SMILES; correct or empty the cell, or train with --text for the"
                        + " column"));
  }

  @Override
  public Analysis analyse(RawValues training, Optional<SavedState> state) {
    return new Molecules(training);
  }
}
