package dev.dkm.molecules;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Doubles;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.openscience.cdk.exception.CDKException;
import org.openscience.cdk.graph.Cycles;
import org.openscience.cdk.interfaces.IAtom;
import org.openscience.cdk.interfaces.IAtomContainer;
import org.openscience.cdk.interfaces.IBond;
import org.openscience.cdk.qsar.IMolecularDescriptor;
import org.openscience.cdk.qsar.descriptors.molecular.APolDescriptor;
import org.openscience.cdk.qsar.descriptors.molecular.FractionalCSP3Descriptor;
import org.openscience.cdk.qsar.descriptors.molecular.HBondAcceptorCountDescriptor;
import org.openscience.cdk.qsar.descriptors.molecular.HBondDonorCountDescriptor;
import org.openscience.cdk.qsar.descriptors.molecular.TPSADescriptor;
import org.openscience.cdk.qsar.descriptors.molecular.WeightDescriptor;
import org.openscience.cdk.qsar.descriptors.molecular.XLogPDescriptor;
import org.openscience.cdk.tools.manipulator.AtomContainerManipulator;

/** Numbers that sum a molecule up, and take well under a millisecond each. */
final class Descriptors {
  /** CDK's, which are not for sharing between threads. */
  private static final Map<String, Supplier<IMolecularDescriptor>> LIBRARY =
      ImmutableMap.<String, Supplier<IMolecularDescriptor>>builder()
          .put("XLogP", XLogPDescriptor::new)
          .put("polar surface", TPSADescriptor::new)
          .put("donors", HBondDonorCountDescriptor::new)
          .put("acceptors", HBondAcceptorCountDescriptor::new)
          .put("weight", WeightDescriptor::new)
          .put("polarisability", APolDescriptor::new)
          .put("share of sp3 carbons", FractionalCSP3Descriptor::new)
          .buildOrThrow();

  private static final ThreadLocal<List<IMolecularDescriptor>> MADE =
      ThreadLocal.withInitial(() -> LIBRARY.values().stream().map(Supplier::get).toList());
  private static final Map<String, Predicate<IAtom>> ATOMS =
      ImmutableMap.<String, Predicate<IAtom>>builder()
          .put("atoms", atom -> true)
          .put("aromatic atoms", IAtom::isAromatic)
          .put("atoms in other rings", atom -> atom.isInRing() && !atom.isAromatic())
          .put("branching atoms", atom -> atom.getBondCount() > 2)
          .put("charged atoms", atom -> atom.getFormalCharge() != 0)
          .put("carbons", atom -> is(atom, "C"))
          .put("nitrogens", atom -> is(atom, "N"))
          .put("oxygens", atom -> is(atom, "O"))
          .put("sulphurs and phosphorus", atom -> is(atom, "S") || is(atom, "P"))
          .put("fluorines", atom -> is(atom, "F"))
          .put("other halogens", atom -> is(atom, "Cl") || is(atom, "Br") || is(atom, "I"))
          .put("aromatic nitrogens", atom -> is(atom, "N") && atom.isAromatic())
          .put("hydroxyls", Descriptors::isHydroxyl)
          .put("acids", atom -> isHydroxyl(atom) && neighbours(atom).anyMatch(Descriptors::hasOxo))
          .put(
              "amines",
              atom ->
                  is(atom, "N")
                      && isSaturated(atom)
                      && neighbours(atom).allMatch(other -> is(other, "C") && isSaturated(other)))
          .put("amides", atom -> is(atom, "N") && neighbours(atom).anyMatch(Descriptors::hasOxo))
          .buildOrThrow();

  private Descriptors() {}

  static List<String> names() {
    return Stream.of(LIBRARY.keySet(), ATOMS.keySet(), List.of("rings", "rotatable bonds"))
        .flatMap(Collection::stream)
        .toList();
  }

  /** NaN for one that CDK cannot give. */
  static double[] of(IAtomContainer molecule) throws CDKException {
    AtomContainerManipulator.percieveAtomTypesAndConfigureUnsetProperties(molecule);
    return Doubles.concat(
        MADE.get().stream().mapToDouble(descriptor -> value(descriptor, molecule)).toArray(),
        ATOMS.values().stream()
            .mapToDouble(
                kind ->
                    (double)
                        StreamSupport.stream(molecule.atoms().spliterator(), false)
                            .filter(kind)
                            .count())
            .toArray(),
        new double[] {
          Cycles.mcb(molecule).numberOfCycles(),
          (double)
              StreamSupport.stream(molecule.bonds().spliterator(), false)
                  .filter(
                      bond ->
                          !bond.isInRing()
                              && bond.getOrder() == IBond.Order.SINGLE
                              && bond.getBegin().getBondCount() > 1
                              && bond.getEnd().getBondCount() > 1)
                  .count()
        });
  }

  private static double value(IMolecularDescriptor descriptor, IAtomContainer molecule) {
    try {
      return Double.parseDouble(descriptor.calculate(molecule).getValue().toString());
    } catch (RuntimeException unusualAtom) {
      return Double.NaN;
    }
  }

  private static boolean is(IAtom atom, String symbol) {
    return symbol.equals(atom.getSymbol());
  }

  private static boolean isHydroxyl(IAtom atom) {
    return is(atom, "O") && atom.getImplicitHydrogenCount() > 0;
  }

  private static boolean isSaturated(IAtom atom) {
    return !atom.isAromatic()
        && bonds(atom).allMatch(bond -> bond.getOrder() == IBond.Order.SINGLE);
  }

  private static boolean hasOxo(IAtom atom) {
    return bonds(atom)
        .anyMatch(bond -> bond.getOrder() == IBond.Order.DOUBLE && is(bond.getOther(atom), "O"));
  }

  private static Stream<IAtom> neighbours(IAtom atom) {
    return bonds(atom).map(bond -> bond.getOther(atom));
  }

  private static Stream<IBond> bonds(IAtom atom) {
    return StreamSupport.stream(atom.bonds().spliterator(), false);
  }
}
