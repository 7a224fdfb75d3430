package dev.dkm.testkit;

import dev.dkm.api.InputException;
import dev.dkm.api.NumericalException;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Extension;
import dev.dkm.core.probe.Workbench;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Checks that a plugin's kernels, likelihoods and layers keep their contracts. It needs no test
 * framework.
 */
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
      throw new AssertionError(
          findings.isEmpty() ? "The plugin offers no kernel, likelihood or layer." : failures);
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
      Map<String, Check> checks =
          extension.kind() == Kernel.class
              ? new KernelChecks(bench, spec).all()
              : extension.kind() == Likelihood.class
                  ? new LikelihoodChecks(bench, spec).all()
                  : extension.kind() == Layer.class ? new LayerChecks(bench, spec).all() : Map.of();
      checks.forEach(
          (name, check) ->
              findings.add(
                  new Finding(
                      extension.kind().getSimpleName() + " " + extension.id(), name, run(check))));
    }
    return findings;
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
