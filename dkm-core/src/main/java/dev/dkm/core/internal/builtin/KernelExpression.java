package dev.dkm.core.internal.builtin;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.dkm.api.InputException;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.Columns;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.Settings;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.internal.network.LayerScope;
import dev.dkm.core.internal.network.RowPairs;
import dev.dkm.core.internal.plugin.Given;
import dev.dkm.core.internal.plugin.SpecSettings;
import dev.dkm.core.internal.preprocess.ColumnNames;
import dev.dkm.core.internal.preprocess.InputColumn;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/**
 * Sums and products of kernels on columns. Each term of a sum has a learned variance, and nothing
 * else is added.
 */
public final class KernelExpression implements ColumnKernel {
  public static final String ID = "expression";

  /** Where a length scale starts, in spreads, if other terms or factors take the finer detail. */
  private static final double LONG = 3;

  /**
   * Each further term on the same columns starts this much shorter and smaller, or the terms would
   * move as one.
   */
  private static final double FINER = 0.1;

  private final SpecSettings settings;
  private final Multiset<String> labels = HashMultiset.create();
  private final Multiset<String> termsOnColumns = HashMultiset.create();
  private final Multiset<String> loneOnColumns = HashMultiset.create();
  private final boolean single;
  private final double nugget;
  private final Part whole;

  /** A piece of the expression. */
  private record Part(
      String label, Map<String, Given> variance, BiFunction<RowPairs, LayerScope, Expr> formula) {}

  KernelExpression(Settings given) {
    settings = (SpecSettings) given;
    Spec spec = settings.spec("of", Spec.of("rbf"));
    nugget = settings.number("nugget", 0, 0, 1);
    single = ColumnNames.factors(spec).count() == 1;
    whole = sum(spec);
  }

  @Override
  public Expr evaluate(Columns columns, Parameters parameters) {
    RowPairs pairs = (RowPairs) columns;
    Expr k = whole.formula.apply(pairs, (LayerScope) parameters);
    return nugget == 0 ? k : pairs.plusDiagonal(k, Expr.of(nugget));
  }

  private Part sum(Spec spec) {
    List<Spec> specs = spec.id().equals("sum") ? ColumnNames.parts(spec) : List.of(spec);
    return join(specs.stream().map(this::term).toList(), "+", Expr::plus, Map.of());
  }

  private Part term(Spec spec) {
    double share =
        Math.pow(
            FINER,
            termsOnColumns.add(
                ColumnNames.factors(spec).map(ColumnNames::of).distinct().toList().toString(), 1));
    Part term = factor(spec, true);
    return new Part(
        term.label,
        Map.of(),
        (pairs, scope) -> {
          LayerScope own = scope.scope(term.label);
          Expr k = term.formula.apply(pairs, scope);
          double unit = Math.pow(scope.architecture().unit(), 2);
          return k.times(
              own.with(
                  Maps.transformValues(term.variance, given -> given.converted(unit, 1)),
                  () ->
                      own.positive(
                          "variance",
                          () ->
                              share
                                  / Math.max(
                                      1e-100,
                                      scope
                                          .value(
                                              Sums.columnMeans(
                                                  term.formula.apply(pairs.sampled(), scope)))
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
    List<Part> factors = ColumnNames.parts(spec).stream().map(part -> factor(part, false)).toList();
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
        (pairs, scope) ->
            parts.stream()
                .map(part -> part.formula.apply(pairs, scope))
                .reduce(operation)
                .orElseThrow());
  }

  private Part leaf(Spec spec, boolean alone) {
    String columns = ColumnNames.of(spec);
    Spec given = ColumnNames.kernel(spec);
    Spec own =
        new Spec(given.id(), Maps.filterKeys(given.settings(), name -> !name.equals("variance")));
    ColumnKernel kernel =
        settings.offers(ColumnKernel.class, own.id())
            ? settings.create(ColumnKernel.class, own)
            : new OnColumns(settings.create(Kernel.class, own));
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
        (pairs, scope) -> {
          try {
            Map<String, InputColumn> known = Maps.uniqueIndex(scope.columns(), InputColumn::name);
            List<InputColumn> chosen =
                known.isEmpty()
                    ? List.of()
                    : ColumnNames.select(columns, List.copyOf(known.keySet())).stream()
                        .map(known::get)
                        .toList();
            return kernel.evaluate(
                pairs.on(chosen, scope.scope(label), spreads), scope.scope(label));
          } catch (InputException e) {
            throw e.at("In " + label);
          }
        });
  }
}
