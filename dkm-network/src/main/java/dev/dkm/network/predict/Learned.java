package dev.dkm.network.predict;

import com.google.common.collect.Maps;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.learner.Schema;
import dev.dkm.engine.graph.Graphs;
import dev.dkm.network.output.Output;
import dev.dkm.network.trace.Architecture;
import dev.dkm.network.trace.Trace;
import dev.dkm.network.trace.Widening;
import dev.dkm.network.train.Training;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What one member has learned, for people to read. */
final class Learned {

  /** A longer vector is a table of weights, and no hyperparameter. */
  private static final int LONGEST = 64;

  private static final Pattern ENTRY = Pattern.compile("(.*)\\[(\\d+)]");

  private final Output output;
  private final Trace trace;

  private final Schema schema;

  Learned(Architecture architecture, Map<String, Matrix> weights) {
    this.output = Output.of(architecture, weights);
    this.trace = output.trace();
    this.schema = architecture.schema();
    IntStream.range(0, output.count()).forEach(output::trained);
  }

  Map<String, Double> hyperparameters() {
    Map<String, Double> raw = trace.learned("");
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
            divergence -> penalties.put("output", -trace.weights().value(divergence).get(0, 0)));
    trace
        .penalties()
        .forEach(
            (owner, penalty) ->
                penalties.put(
                    owner, -trace.weights().value(trace.ready(List.of(penalty)).get(0)).get(0, 0)));
    Matrix total = trace.weights().values().get(Training.OBJECTIVE);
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
    Architecture architecture = trace.architecture();
    Matrix scales = trace.weights().values().get(Widening.SCALE);
    if (Output.variances(output.likelihood()).stream()
        .anyMatch(name -> key.matches("likelihood\\d+/" + Pattern.quote(name)))) {
      named.put(name(key), Math.sqrt(value) * schema.scalings().get(target(key)).sd());
    } else if (key.matches("input/[^/]*\\[.*/variance")
        || (key.equals("1.kernel/variance") && architecture.plan().layers().size() == 1)) {
      named.put(name(key), value * Math.pow(schema.unit(), 2));
    } else if (key.matches("1\\.kernel/kernel/(\\d+/)*lengthScale")
        && scales != null
        && !architecture.plan().input().settings().containsKey("input")) {
      int at = 0;
      for (InputColumn column : schema.columns()) {
        Feature feature = column.features().get(0);
        if (feature.role() == Feature.Role.NUMBER) {
          named.put(
              name(key) + "[" + column.name() + "]",
              value
                  * Math.sqrt(scales.columns())
                  * feature.scaling().sd()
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
            trace.architecture().schema().columns(), column -> column.name().replace('/', '|'));
    List<String> labels =
        !columns.matches()
            ? List.of()
            : WrittenKernels.select(columns.group(1), List.copyOf(known.keySet())).stream()
                .map(name -> Graphs.at(known, name))
                .flatMap(column -> column.features().stream())
                .filter(feature -> feature.role().isValue())
                .map(Feature::label)
                .toList();
    return raw.containsKey(key + "[" + (labels.size() - 1) + "]")
            && !raw.containsKey(key + "[" + labels.size() + "]")
        ? labels.get(index)
        : Integer.toString(index);
  }

  private String name(String key) {
    String owner =
        output.count() > 1 && key.startsWith("likelihood")
            ? schema.targets().get(target(key)) + "."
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
