package dev.dkm.core.internal.model;

import com.google.common.collect.Maps;
import dev.dkm.api.math.Matrix;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.network.Network;
import dev.dkm.core.internal.network.Weights;
import dev.dkm.core.internal.output.Output;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.ColumnNames;
import dev.dkm.core.internal.preprocess.InputColumn;
import dev.dkm.core.internal.preprocess.Targets;
import dev.dkm.core.internal.solve.Regions;
import dev.dkm.engine.graph.Graphs;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What one member has learned, for people to read. */
public final class Learned {
  /** The name under which training keeps the objective that it reached. */
  public static final String OBJECTIVE = "objective";

  /** A longer vector is a table of weights, and no hyperparameter. */
  private static final int LONGEST = 64;

  private static final Pattern ENTRY = Pattern.compile("(.*)\\[(\\d+)]");

  private final Output output;
  private final Network network;
  private final Targets targets;

  Learned(
      Registry registry, Architecture architecture, Map<String, Matrix> weights, Targets targets) {
    Weights values = new Weights(Regions.first(weights), null);
    this.output = Output.trace(registry, architecture, values, Network.Mode.PREDICT, true);
    this.network = output.network();
    this.targets = targets;
    IntStream.range(0, output.count()).forEach(output::trained);
  }

  Map<String, Double> hyperparameters() {
    Map<String, Double> raw = network.learned("");
    Map<String, Double> named = new LinkedHashMap<>();
    raw.forEach(
        (key, value) -> {
          Matcher entry = ENTRY.matcher(key);
          if (!entry.matches()) {
            scalar(key, value, named);
          } else if (!raw.containsKey(entry.group(1))
              && !raw.containsKey(entry.group(1) + "[" + LONGEST + "]")) {
            named.put(
                name(entry.group(1))
                    + "["
                    + label(entry.group(1), Integer.parseInt(entry.group(2)), raw)
                    + "]",
                value);
          }
        });
    return named;
  }

  Map<String, Double> objective() {
    Map<String, Double> penalties = new LinkedHashMap<>();
    output
        .divergence()
        .ifPresent(
            divergence -> penalties.put("output", -network.weights().value(divergence).get(0, 0)));
    network
        .penalties()
        .forEach(
            (owner, penalty) ->
                penalties.put(
                    owner,
                    -network.weights().value(network.ready(List.of(penalty)).get(0)).get(0, 0)));
    Matrix total = network.weights().values().get(OBJECTIVE);
    if (total == null) {
      return penalties;
    }
    Map<String, Double> terms =
        new LinkedHashMap<>(
            Map.of(
                "fit",
                total.get(0, 0) - penalties.values().stream().mapToDouble(term -> term).sum()));
    terms.putAll(penalties);
    terms.put("total", total.get(0, 0));
    return terms;
  }

  private void scalar(String key, double value, Map<String, Double> named) {
    Architecture architecture = network.architecture();
    Matrix scales = network.weights().values().get("input/scale");
    if (key.matches("likelihood\\d+/noise") && Output.hasStandardNoise(architecture)) {
      named.put(name(key), Math.sqrt(value) * targets.scalings().get(target(key)).sd());
    } else if (key.matches("input/[^/]*\\[.*/variance")
        || (key.equals("1.kernel/variance") && architecture.layers().size() == 1)) {
      named.put(name(key), value * Math.pow(architecture.unit(), 2));
    } else if (key.matches("1\\.kernel/kernel/(\\d+/)*lengthScale")
        && scales != null
        && !architecture.input().settings().containsKey("input")) {
      int at = 0;
      for (InputColumn column : architecture.columns()) {
        if (column.kind() != InputColumn.Kind.CATEGORY) {
          named.put(
              name(key) + "[" + column.name() + "]",
              value
                  * Math.sqrt(scales.columns())
                  * column.scaling().sd()
                  / Math.exp(scales.get(0, at)));
        }
        at += column.width();
      }
    } else {
      named.put(name(key), value);
    }
  }

  /** The column that an entry of a kernel's vector is for, or else its number. */
  private String label(String key, int index, Map<String, Double> raw) {
    Matcher columns = Pattern.compile("input/[a-z0-9-]+\\[(.*)](#\\d+)?/[^/]*").matcher(key);
    Map<String, InputColumn> known =
        Maps.uniqueIndex(
            network.architecture().columns(), column -> column.name().replace('/', '|'));
    List<String> labels =
        !columns.matches()
            ? List.of()
            : ColumnNames.select(columns.group(1), List.copyOf(known.keySet())).stream()
                .map(name -> Graphs.at(known, name))
                .flatMap(
                    column ->
                        column.kind() == InputColumn.Kind.CATEGORY
                            ? column.categories().stream().map(value -> column.name() + "=" + value)
                            : Stream.of(column.name()))
                .toList();
    return raw.containsKey(key + "[" + (labels.size() - 1) + "]")
            && !raw.containsKey(key + "[" + labels.size() + "]")
        ? labels.get(index)
        : Integer.toString(index);
  }

  private String name(String key) {
    String owner =
        output.count() > 1 && key.startsWith("likelihood")
            ? targets.names().get(target(key)) + "."
            : "";
    return owner
        + key.replaceFirst("^(input|likelihood\\d+)/", "")
            .replace("kernel/kernel/", "kernel/")
            .replace('/', '.');
  }

  private static int target(String key) {
    return Integer.parseInt(key.substring("likelihood".length(), key.indexOf('/')));
  }
}
