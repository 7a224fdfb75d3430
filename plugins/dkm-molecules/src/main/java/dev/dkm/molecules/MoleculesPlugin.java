package dev.dkm.molecules;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.OptionTopic;
import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.Columns;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.StringKernel;
import dev.dkm.api.spi.input.ColumnKind;
import java.util.List;
import java.util.Optional;

/** Molecules. ServiceLoader finds this class. */
public final class MoleculesPlugin implements Plugin {
  /** Columns of SMILES. */
  public static final Option<List<String>> MOLECULE =
      Option.text("molecule", "A,B", "Columns to read as molecules, written in SMILES.")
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
        MoleculeKind.ID,
        "SMILES, by their fingerprints and descriptors",
        settings -> new MoleculeKind(MOLECULE));
    extensions.add(
        ColumnKernel.class,
        "fingerprint",
        "MinMax of molecules' counts of circular fragments",
        settings -> new FingerprintKernel());
    extensions.add(MOLECULE);
  }

  private static final class FingerprintKernel implements StringKernel {
    @Override
    public Optional<String> columnKind() {
      return Optional.of(MoleculeKind.ID);
    }

    @Override
    public Expr evaluate(Columns columns, Parameters parameters) {
      return columns.bags().stream()
          .filter(bag -> bag.name().equals(Molecules.FRAGMENTS))
          .map(bag -> bag.similarity(columns.gram(bag)))
          .reduce(Expr::plus)
          .orElseThrow(
              () ->
                  new InputException(
                      "It reads molecules, and none of its columns is read so; name one, as in"
                          + " --kernel 'fingerprint[COLUMN]'."));
    }
  }
}
