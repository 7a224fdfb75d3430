package dev.dkm.molecules;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.dkm.api.InputException;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Gram;
import dev.dkm.api.spi.input.Bag;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.RawValues;
import dev.dkm.api.spi.input.ValueKind;
import dev.dkm.api.spi.input.Vocabulary;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.openscience.cdk.exception.CDKException;
import org.openscience.cdk.fingerprint.CircularFingerprinter;
import org.openscience.cdk.interfaces.IAtom;
import org.openscience.cdk.interfaces.IAtomContainer;

/** A column's molecules: their fragments, the roles of their atoms, and their descriptors. */
final class Molecules implements ValueKind.Analysis {
  static final String FRAGMENTS = "fragments";
  private final Bag fragments = new Fingerprint(FRAGMENTS, CircularFingerprinter.CLASS_ECFP4);
  private final List<Bag> bags =
      List.of(fragments, new Fingerprint("roles", CircularFingerprinter.CLASS_FCFP4));
  private final Vocabulary vocabulary;
  private final LoadingCache<String, double[]> described =
      CacheBuilder.newBuilder()
          .maximumSize(1 << 13)
          .build(CacheLoader.from(smiles -> analysed(smiles, Descriptors::of)));

  @FunctionalInterface
  private interface Analyser<T> {
    T of(IAtomContainer molecule) throws CDKException;
  }

  /**
   * Counts of circular fragments under MinMax. The nth of a kind is a term of its own, so that an
   * inner product is the sum of the smaller counts.
   */
  private static final class Fingerprint implements Bag {
    private final String name;
    private final int type;

    Fingerprint(String name, int type) {
      this.name = name;
      this.type = type;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public Map<String, Double> terms(String smiles) {
      Multiset<Integer> seen = HashMultiset.create();
      Map<String, Double> terms = new HashMap<>();
      analysed(smiles, molecule -> circles(molecule, type))
          .forEach(circle -> terms.put(circle.hashCode + "#" + seen.add(circle.hashCode, 1), 1.0));
      return terms.isEmpty() ? Map.of("", 1.0) : terms;
    }

    @Override
    public Expr similarity(Gram gram) {
      return gram.xy().div(gram.xx().plus(gram.yy()).minus(gram.xy()).max(1));
    }
  }

  Molecules(List<String> training) {
    vocabulary = new Vocabulary(training, smiles -> fragments.terms(smiles).keySet());
  }

  @Override
  public List<Bag> bags() {
    return bags;
  }

  @Override
  public Map<String, Feature.Role> measures() {
    return Maps.toMap(Descriptors.names(), name -> Feature.Role.NUMBER);
  }

  @Override
  public double[] measure(RawValues values, int index) {
    String smiles = values.get(index);
    return smiles.isEmpty()
        ? Descriptors.names().stream().mapToDouble(name -> Double.NaN).toArray()
        : described.getUnchecked(smiles);
  }

  @Override
  public boolean isFamiliar(String smiles) {
    return vocabulary.covers(fragments.terms(smiles));
  }

  /** Each atom with its neighbours, without hydrogens. */
  @Override
  public Set<String> pieces(String smiles) {
    return analysed(
        smiles,
        molecule -> {
          Set<String> pieces = new TreeSet<>();
          for (IAtom atom : molecule.atoms()) {
            pieces.add(
                symbol(atom)
                    + StreamSupport.stream(atom.bonds().spliterator(), false)
                        .map(
                            bond ->
                                "("
                                    + (bond.isAromatic()
                                        ? ""
                                        : List.of("", "", "=", "#", "$")
                                            .get(Math.min(4, bond.getOrder().numeric())))
                                    + symbol(bond.getOther(atom))
                                    + ")")
                        .sorted()
                        .collect(Collectors.joining())
                        .replaceFirst("\\(([^()]*)\\)$", "$1"));
          }
          return pieces;
        });
  }

  private static String symbol(IAtom atom) {
    String symbol =
        atom.isAromatic() ? atom.getSymbol().toLowerCase(Locale.ROOT) : atom.getSymbol();
    int charge = atom.getFormalCharge();
    return charge == 0 && symbol.matches("(?i)[BCNOPSFI]|Cl|Br")
        ? symbol
        : "[" + symbol + (charge > 0 ? "+" : "-").repeat(Math.abs(charge)) + "]";
  }

  private static List<CircularFingerprinter.FP> circles(IAtomContainer molecule, int type)
      throws CDKException {
    CircularFingerprinter maker = new CircularFingerprinter(type);
    maker.calculate(molecule);
    return IntStream.range(0, maker.getFPCount()).mapToObj(maker::getFP).toList();
  }

  private static <T> T analysed(String smiles, Analyser<T> analyser) {
    try {
      return analyser.of(Smiles.parse(smiles));
    } catch (CDKException e) {
      throw new InputException(
          "The molecule %s cannot be analysed (%s); leave its row out.",
          smiles, String.valueOf(e.getMessage()));
    }
  }
}
