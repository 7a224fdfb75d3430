package dev.dkm.kernels.kernel;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.dkm.api.InputException;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.Columns;
import dev.dkm.api.spi.Given;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.Settings;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.WrittenKernels;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Sums and products of kernels on columns. Each term of a sum has a learned variance, and nothing
 * else is added.
 */
final class KernelExpression implements ColumnKernel {

  /** Where a length scale starts, in spreads, if other terms or factors take the finer detail. */
  private static final double LONG = 3;

  /**
   * Each further term on the same columns starts this much shorter and smaller, or the terms would
   * move as one.
   */
  private static final double FINER = 0.1;

  private final Settings settings;
  private final Multiset<String> labels = HashMultiset.create();
  private final Multiset<String> termsOnColumns = HashMultiset.create();
  private final Multiset<String> loneOnColumns = HashMultiset.create();
  private final boolean single;
  private final double nugget;
  private final Part whole;

  /** A piece of the expression. */
  private record Part(String label, Map<String, Given> variance, Function<Columns, Expr> formula) {}

  KernelExpression(Settings given) {
    settings = given;
    Spec spec = settings.spec("of").orElse(Spec.of("rbf"));
    nugget = settings.number("nugget", 0, 0, 1);
    single = WrittenKernels.factors(spec).count() == 1;
    whole = sum(spec);
  }

  @Override
  public Expr evaluate(Columns columns, Parameters parameters) {
    Expr k = whole.formula.apply(columns);
    return nugget == 0 ? k : columns.plusDiagonal(k, Expr.of(nugget));
  }

  private Part sum(Spec spec) {
    List<Spec> specs = spec.id().equals("sum") ? WrittenKernels.parts(spec) : List.of(spec);
    return join(specs.stream().map(this::term).toList(), "+", Expr::plus, Map.of());
  }

  private Part term(Spec spec) {
    double share =
        Math.pow(
            FINER,
            termsOnColumns.add(
                WrittenKernels.factors(spec)
                    .map(WrittenKernels::columns)
                    .distinct()
                    .toList()
                    .toString(),
                1));
    Part term = factor(spec, true);
    return new Part(
        term.label,
        Map.of(),
        pairs -> {
          LayerContext own = pairs.context().scope(term.label);
          Expr k = term.formula.apply(pairs);
          double unit = Math.pow(own.schema().unit(), 2);
          return k.times(
              own.given(
                  Maps.transformValues(term.variance, given -> given.converted(unit, 1)),
                  () ->
                      own.positive(
                          "variance",
                          () ->
                              share
                                  / Math.max(
                                      1e-100,
                                      own.value(
                                              Sums.columnMeans(term.formula.apply(pairs.sampled())))
                                          .get(0, 0)))));
        });
  }

  private Part factor(Spec spec, boolean alone) {
    if (spec.id().equals("sum")) {
      Part inner = sum(spec);
      return new Part("(" + inner.label + ")", Map.of(), inner.formula);
    }
    if (!spec.id().equals("product")) {
      return leaf(spec, alone);
    }
    List<Part> factors =
        WrittenKernels.parts(spec).stream().map(part -> factor(part, false)).toList();
    List<Map<String, Given>> variances =
        factors.stream().map(Part::variance).filter(given -> !given.isEmpty()).toList();
    if (variances.size() > 1) {
      throw new InputException("A product has one variance; give it to one of the factors.");
    }
    return join(factors, "*", Expr::times, variances.isEmpty() ? Map.of() : variances.get(0));
  }

  private static Part join(
      List<Part> parts, String sign, BinaryOperator<Expr> operation, Map<String, Given> variance) {
    if (parts.isEmpty()) {
      throw new InputException("A sum or a product has no parts; list them under \"of\".");
    }
    return new Part(
        parts.stream().map(Part::label).collect(Collectors.joining(sign)),
        variance,
        pairs ->
            parts.stream().map(part -> part.formula.apply(pairs)).reduce(operation).orElseThrow());
  }

  private Part leaf(Spec spec, boolean alone) {
    String columns = WrittenKernels.columns(spec);
    Spec given = WrittenKernels.kernel(spec);
    Spec own =
        new Spec(given.id(), Maps.filterKeys(given.settings(), name -> !name.equals("variance")));
    ColumnKernel kernel =
        WrittenKernels.columnKernel(own, settings)
            .orElseGet(() -> new OnColumns(settings.create(Kernel.class, own)));
    String name = own.id() + "[" + columns.replace('/', '|') + "]";
    String label = labels.add(name, 1) == 0 ? name : name + "#" + labels.count(name);
    double spreads =
        single ? 1 : alone ? LONG * Math.pow(FINER, loneOnColumns.add(columns, 1)) : LONG;
    Map<String, Given> variance =
        Maps.transformValues(
            Maps.filterKeys(given.settings(), "variance"::equals),
            value ->
                Given.parse(value)
                    .orElseThrow(
                        () ->
                            new InputException(
                                "'%s' is not a variance; give one as 2, 2! or 2~0.1.", value)));
    return new Part(
        label,
        Map.copyOf(variance),
        pairs -> {
          try {
            Columns chosen = pairs.on(columns, label, spreads);
            return kernel.evaluate(chosen, chosen.context());
          } catch (InputException e) {
            throw e.at("In " + label);
          }
        });
  }
}
