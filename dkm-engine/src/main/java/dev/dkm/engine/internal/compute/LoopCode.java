package dev.dkm.engine.internal.compute;

import static org.objectweb.asm.Opcodes.IAND;
import static org.objectweb.asm.Opcodes.IMUL;
import static org.objectweb.asm.Opcodes.ISUB;

import dev.dkm.engine.internal.compute.Formula.Term;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Generates a {@link Formula}'s loop, which keeps every term in a register. */
final class LoopCode {
  private final Formula formula;
  private final List<Term> terms;
  private final VectorCode code;
  private final int[] arrays;
  private final int[] at;
  private final int[] step;
  private final int columns;
  private final int zero;

  /** Each term's local: its vector, or before the row starts a scalar or a column sum's index. */
  private final int[] values;

  private final Map<List<?>, Integer> masks = new HashMap<>();

  private LoopCode(Formula formula, int bytes) {
    this.formula = formula;
    terms = formula.terms();
    values = new int[terms.size()];
    code = new VectorCode("Loop" + terms.size(), Operands.class, bytes);
    arrays = IntStream.range(0, formula.arrays()).map(i -> code.arrayField("arrays", i)).toArray();
    at = entries("at");
    step = entries("step");
    columns = code.intField("columns");
    zero = code.integer(0);
  }

  static <A> Tiered.Candidate<Operands<A>> candidate(Compute<A> compute, Formula formula) {
    int width = 3 * compute.lanes();
    Operands<A> sample = new Operands<>(compute).size(2, width);
    IntStream.range(0, formula.arrays()).forEach(i -> sample.array(i, compute.allocate(2 * width)));
    IntStream.range(0, formula.cursors()).forEach(i -> sample.cursor(i, 0, width));
    return new Tiered.Candidate<>(new LoopCode(formula, compute.bytes()).write(), sample);
  }

  private int[] entries(String field) {
    int table = code.tableField(field);
    return IntStream.range(0, formula.cursors())
        .map(i -> code.entry(table, code.integer(i)))
        .toArray();
  }

  private <A> Consumer<Operands<A>> write() {

    each(Code.SCALAR, this::scalar);
    // A step that is not a constant spares short rows the set-up of an unrolled loop.
    int vector = code.intField("lanes");
    code.repeat(zero, code.intField("rows"), code.integer(1), row -> row(row, vector));
    return code.define();
  }

  private void row(int row, int vector) {
    each(Code.COLUMN, this::scalar);
    each(Code.ROW_SUM, term -> code.constant(0));
    each(
        Code.COLUMN_SUM,
        term ->
            code.plus(
                at[term.cursor()],
                code.integer(
                    IMUL,
                    step[term.cursor()],
                    code.integer(IAND, row, code.integer(Formula.RUNNING_ROWS - 1)))));
    code.repeat(
        zero,
        columns,
        vector,
        j -> {
          for (int t = 0; t < terms.size(); t++) {
            term(t, j);
          }
        });
    Set<Integer> moving = new TreeSet<>();
    for (int t = 0; t < terms.size(); t++) {
      Term term = terms.get(t);
      if (term.code() == Code.ROW_SUM) {
        code.store(values[t], arrays[term.array()], at[term.cursor()]);
      }
      if (term.cursor() >= 0 && term.code() != Code.COLUMN_SUM && term.code() != Code.SCALAR) {
        moving.add(term.cursor());
      }
    }
    moving.forEach(cursor -> code.advance(at[cursor], step[cursor]));
  }

  private void term(int t, int j) {
    Term term = terms.get(t);
    int[] in = term.inputs().stream().mapToInt(input -> values[input]).toArray();
    switch (term.code()) {
      case CONSTANT -> values[t] = code.constant(term.constant());
      // The JIT hoists these itself.
      case SCALAR, COLUMN -> values[t] = code.spread(values[t]);
      case LOAD -> values[t] = code.load(arrays[term.array()], code.plus(at[term.cursor()], j));
      case STORE -> code.store(in[0], arrays[term.array()], code.plus(at[term.cursor()], j));
      case ROW_SUM ->
          code.set(
              values[t], code.call("add", formula.ragged() ? inRow(in[0], j) : in[0], values[t]));
      case COLUMN_SUM -> {
        int index = code.plus(values[t], j);
        code.store(
            code.call("add", in[0], code.load(arrays[term.array()], index)),
            arrays[term.array()],
            index);
      }
      default -> values[t] = arithmetic(term.code(), in);
    }
  }

  private int arithmetic(Code operation, int[] in) {
    return switch (operation) {
      case ADD, FMA, SQRT, ABS -> code.call(operation.name().toLowerCase(Locale.ROOT), in);
      case SUBTRACT -> code.call("sub", in);
      case MULTIPLY -> code.call("mul", in);
      case DIVIDE -> code.call("div", in);
      case IF_LESS -> code.select(mask("lt", in[0], in[1]), in[2], in[3]);
      case IF_EQUAL -> code.select(mask("eq", in[0], in[1]), in[2], in[3]);
      case POWER, EXPONENT -> code.shift(operation, in[0]);
      default -> throw new IllegalArgumentException(operation + " has no vector code");
    };
  }

  /** Zeroes the lanes past the row's end. */
  private int inRow(int value, int j) {
    int left = code.integer(ISUB, columns, j);
    return code.select(
        code.compare(
            "lt", code.load(code.arrayField("laneNumbers"), zero), code.spreadInteger(left)),
        value,
        code.constant(0));
  }

  private int mask(String comparison, int a, int b) {
    return masks.computeIfAbsent(List.of(comparison, a, b), key -> code.compare(comparison, a, b));
  }

  private int scalar(Term term) {
    return code.scalar(arrays[term.array()], at[term.cursor()]);
  }

  private void each(Code kind, ToIntFunction<Term> local) {
    for (int t = 0; t < terms.size(); t++) {
      if (terms.get(t).code() == kind) {
        values[t] = local.applyAsInt(terms.get(t));
      }
    }
  }
}
