package dev.dkm.testkit;

import com.google.common.collect.ImmutableMap;
import dev.dkm.api.InputException;
import dev.dkm.api.NumericalException;
import dev.dkm.api.spi.Augmentation;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.DataReader;
import dev.dkm.api.spi.InducingSelector;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.Optimiser;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.StringKernel;
import dev.dkm.api.spi.advice.Adviser;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.DataKind;
import dev.dkm.api.spi.input.Splitter;
import dev.dkm.api.spi.input.TableRule;
import dev.dkm.api.spi.learner.Learner;
import dev.dkm.core.Extension;
import dev.dkm.core.probe.Workbench;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Checks that a plugin's extensions keep their contracts. It needs no test framework. */
public final class Contracts {
  private Contracts() {}

  /**
   * Throws an {@link AssertionError} that lists every failure, if there is one or if there is
   * nothing to check.
   */
  public static void verify(Plugin plugin) {
    List<Finding> findings = check(plugin);
    String failures =
        findings.stream()
            .filter(finding -> finding.problem().isPresent())
            .map(Finding::toString)
            .collect(Collectors.joining("\n"));
    if (findings.isEmpty() || !failures.isEmpty()) {
      throw new AssertionError(findings.isEmpty() ? "The plugin offers no extension." : failures);
    }
  }

  /** Checks each extension of the plugins in a jar. */
  public static List<Finding> check(Path jar) {
    return Workbench.pluginsIn(jar).stream().flatMap(plugin -> check(plugin).stream()).toList();
  }

  /** Checks each extension of a plugin, with its default settings. */
  public static List<Finding> check(Plugin plugin) {
    Workbench bench = new Workbench(plugin);
    List<Finding> findings = new ArrayList<>();
    for (Extension extension : Workbench.offeredBy(plugin)) {
      Spec spec = Spec.of(extension.id());
      Optional<String> unmade =
          run(
              () -> {
                bench.create(extension.kind(), spec);
                return Optional.empty();
              });
      Map<String, Check> checks =
          unmade.isPresent()
              ? Map.of("its factory", () -> unmade)
              : checks(bench, extension.kind(), spec);
      checks.forEach(
          (name, check) ->
              findings.add(
                  new Finding(
                      extension.kind().getSimpleName() + " " + extension.id(), name, run(check))));
    }
    return findings;
  }

  private static Map<String, Check> checks(Workbench bench, Class<?> kind, Spec spec) {
    DataChecks data = new DataChecks(bench, spec);
    Map<Class<?>, Supplier<Map<String, Check>>> byKind =
        ImmutableMap.<Class<?>, Supplier<Map<String, Check>>>builder()
            .put(Kernel.class, new KernelChecks(bench, spec)::all)
            .put(ColumnKernel.class, () -> columnKernel(bench, spec))
            .put(Likelihood.class, new LikelihoodChecks(bench, spec)::all)
            .put(InputLayer.class, new LayerChecks(bench, spec, true)::all)
            .put(Layer.class, new LayerChecks(bench, spec, false)::all)
            .put(Optimiser.class, new OptimiserChecks(bench, spec)::all)
            .put(Learner.class, new LearnerChecks(bench, spec)::all)
            .put(ColumnKind.class, new InputChecks(bench, spec)::columnKind)
            .put(DataKind.class, new InputChecks(bench, spec)::dataKind)
            .put(TableRule.class, new InputChecks(bench, spec)::tableRule)
            .put(Splitter.class, new InputChecks(bench, spec)::splitter)
            .put(Adviser.class, data::adviser)
            .put(Recipe.class, data::recipe)
            .put(InducingSelector.class, data::selector)
            .put(Augmentation.class, data::augmentation)
            .put(DataReader.class, data::reader)
            .buildOrThrow();
    return Objects.requireNonNull(byKind.get(kind)).get();
  }

  private static Map<String, Check> columnKernel(Workbench bench, Spec spec) {
    ColumnKernel kernel = bench.create(ColumnKernel.class, spec);
    return kernel instanceof StringKernel
        ? new StringKernelChecks(bench, spec, kernel.columnKind().orElseThrow()).all()
        : new ColumnKernelChecks(bench, spec).all();
  }

  private static Optional<String> run(Check check) {
    try {
      return check.problem();
    } catch (InputException | NumericalException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    } catch (RuntimeException | LinkageError e) {
      return Optional.of("it threw " + e);
    }
  }
}
