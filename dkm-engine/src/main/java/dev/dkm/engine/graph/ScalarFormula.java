package dev.dkm.engine.graph;

import dev.dkm.api.internal.Node;
import dev.dkm.api.math.Expr;
import dev.dkm.engine.internal.compute.Scalars;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** An entrywise formula of scalar leaves, evaluated one number at a time. Threads may share it. */
public final class ScalarFormula {
  private final Node[] nodes;
  private final int[] first;
  private final int[] second;
  private final double[] fixed;
  private final int[] argument;
  private final boolean[] varies;

  /**
   * Works out at once whatever does not depend on the arguments; {@code leaves} gives the other
   * leaves.
   */
  public ScalarFormula(Expr formula, List<Expr> arguments, ToDoubleFunction<Expr> leaves) {
    List<Expr> order = Graphs.order(Simplifier.lower(List.of(formula)));
    nodes = order.stream().map(Expr::node).toArray(Node[]::new);
    first =
        Stream.of(nodes)
            .mapToInt(node -> node.inputs().isEmpty() ? -1 : order.indexOf(node.input(0)))
            .toArray();
    second =
        Stream.of(nodes)
            .mapToInt(
                node ->
                    node.inputs().isEmpty()
                        ? -1
                        : order.indexOf(node.input(node.inputs().size() - 1)))
            .toArray();
    argument = order.stream().mapToInt(arguments::indexOf).toArray();
    fixed = new double[nodes.length];
    varies = new boolean[nodes.length];
    for (int i = 0; i < nodes.length; i++) {
      varies[i] = argument[i] >= 0 || (first[i] >= 0 && (varies[first[i]] || varies[second[i]]));
      if (first[i] >= 0) {
        fixed[i] = apply(i, fixed);
      } else {
        fixed[i] =
            varies[i]
                ? Double.NaN
                : nodes[i].attribute() instanceof Double value
                    ? value
                    : leaves.applyAsDouble(order.get(i));
      }
    }
  }

  public double at(double... arguments) {
    double[] values = fixed.clone();
    for (int i = 0; i < values.length; i++) {
      if (argument[i] >= 0) {
        values[i] = arguments[argument[i]];
      } else if (varies[i]) {
        values[i] = apply(i, values);
      }
    }
    return values[values.length - 1];
  }

  private double apply(int i, double[] values) {
    return Scalars.apply(nodes[i], values[first[i]], values[second[i]]);
  }
}
