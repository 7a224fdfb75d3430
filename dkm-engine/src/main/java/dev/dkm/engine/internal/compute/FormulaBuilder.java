package dev.dkm.engine.internal.compute;

import dev.dkm.engine.internal.compute.Formula.Term;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Collects the terms of a {@link Formula}. Each method returns its term's index, and equal terms
 * are made once.
 */
public final class FormulaBuilder {
  private final Map<Term, Integer> terms = new LinkedHashMap<>();

  public int constant(double value) {
    return add(new Term(Code.CONSTANT, List.of(), value, -1, -1));
  }

  public int read(Code code, int array, int cursor) {
    return add(new Term(code, List.of(), 0, array, cursor));
  }

  public int apply(Code code, Integer... inputs) {
    return add(new Term(code, List.of(inputs), 0, -1, -1));
  }

  /** The larger of two values, or the first if either is NaN. */
  public int max(int a, int b) {
    return apply(Code.IF_LESS, a, b, b, a);
  }

  public void write(Code code, int value, int array, int cursor) {
    add(new Term(code, List.of(value), 0, array, cursor));
  }

  public Formula build(boolean ragged) {
    return new Formula(List.copyOf(terms.keySet()), ragged);
  }

  private int add(Term term) {
    terms.putIfAbsent(term, terms.size());
    return terms.getOrDefault(term, -1);
  }
}
