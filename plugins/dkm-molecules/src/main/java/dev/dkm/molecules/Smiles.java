package dev.dkm.molecules;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.util.Optional;
import org.openscience.cdk.aromaticity.Aromaticity;
import org.openscience.cdk.exception.CDKException;
import org.openscience.cdk.graph.Cycles;
import org.openscience.cdk.interfaces.IAtomContainer;
import org.openscience.cdk.silent.SilentChemObjectBuilder;
import org.openscience.cdk.smiles.SmiFlavor;
import org.openscience.cdk.smiles.SmilesGenerator;
import org.openscience.cdk.smiles.SmilesParser;
import org.openscience.cdk.tools.manipulator.AtomContainerManipulator;

/** Reads and writes SMILES. */
final class Smiles {
  /** A table's cells are read several times. */
  private static final LoadingCache<String, Optional<String>> CANONICAL =
      CacheBuilder.newBuilder().maximumSize(1 << 17).build(CacheLoader.from(Smiles::respelled));

  private Smiles() {}

  /**
   * The one spelling of a molecule, without its stereochemistry, which neither fingerprints nor
   * descriptors read; none if it is not valid.
   */
  static Optional<String> canonical(String smiles) {
    return CANONICAL.getUnchecked(smiles);
  }

  /** With implicit hydrogens, and with its aromatic rings marked. */
  static IAtomContainer parse(String smiles) throws CDKException {
    IAtomContainer molecule =
        AtomContainerManipulator.suppressHydrogens(
            new SmilesParser(SilentChemObjectBuilder.getInstance()).parseSmiles(smiles));
    Cycles.markRingAtomsAndBonds(molecule);
    Aromaticity.apply(Aromaticity.Model.Daylight, molecule);
    return molecule;
  }

  static String of(IAtomContainer molecule) throws CDKException {
    return new SmilesGenerator(SmiFlavor.Canonical | SmiFlavor.UseAromaticSymbols).create(molecule);
  }

  private static Optional<String> respelled(String smiles) {
    try {
      String canonical = of(parse(smiles));
      // What a model keeps must read again.
      return Optional.of(canonical).filter(own -> !own.isEmpty()).filter(Smiles::isValid);
    } catch (CDKException | IllegalArgumentException invalid) {
      return Optional.empty();
    }
  }

  private static boolean isValid(String smiles) {
    try {
      return new SmilesParser(SilentChemObjectBuilder.getInstance())
              .parseSmiles(smiles)
              .getAtomCount()
          > 0;
    } catch (CDKException invalid) {
      return false;
    }
  }
}
