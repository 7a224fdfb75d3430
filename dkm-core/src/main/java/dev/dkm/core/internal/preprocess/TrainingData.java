package dev.dkm.core.internal.preprocess;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.Factories;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.input.DataKind;
import dev.dkm.core.internal.plugin.Registry;
import java.util.Map;
import java.util.Optional;

/**
 * Training data with its preprocessing fitted.
 *
 * @param data the rows that have a target
 * @param columns how each column is read, in words
 */
public record TrainingData(Dataset data, Encoder encoder, Map<String, String> columns) {
  /**
   * Drops the rows without a target or a weight, and fits the preprocessing on the rest. It refuses
   * options that no plugin declares.
   */
  public static TrainingData of(
      Registry plugins, Dataset data, Options options, Rules rules, Listener listener) {
    return new Preparation(
            plugins.with(Options.of(options.asMap(), plugins.options()).asMap()),
            options,
            rules,
            listener)
        .of(data);
  }

  /** How each column would be read as an input, when no target has been chosen. */
  public static Map<String, String> describe(Registry registry, Table table, Options options) {
    return new Preparation(
            registry.with(options.asMap()), options, Rules.current(registry), Listener.SILENT)
        .describe(table);
  }

  /** The id of the kind that takes some data, and that kind; none for a plain table. */
  public static Optional<Map.Entry<String, DataKind>> kind(
      Registry registry, Dataset data, Options options, Rules rules) {
    Optional<Map.Entry<String, DataKind>> found =
        rules.allowed(registry, DataKind.class).entrySet().stream()
            .filter(kind -> kind.getValue().takes(data, options))
            .findFirst();
    if (found.isEmpty() && !(data instanceof Table)) {
      throw new InputException(
          "No plugin takes %s; add the one that does, such as dkm-conv.", data.noun());
    }
    return found;
  }

  /**
   * The options, with all columns named for a kernel that takes columns and has been given none.
   */
  public static Options spelled(Factories factories, Options options) {
    return options
        .get(Option.KERNEL)
        .map(kernel -> options.with(Option.KERNEL, spelled(factories, kernel)))
        .orElse(options);
  }

  private static Spec spelled(Factories factories, Spec spec) {
    if (!WrittenKernels.parts(spec).isEmpty()) {
      return spec.with(
          "of", WrittenKernels.parts(spec).stream().map(part -> spelled(factories, part)).toList());
    }
    return factories.ids(ColumnKernel.class).contains(spec.id())
            && !factories.ids(Kernel.class).contains(spec.id())
        ? WrittenKernels.on(WrittenKernels.ALL, spec)
        : spec;
  }
}
