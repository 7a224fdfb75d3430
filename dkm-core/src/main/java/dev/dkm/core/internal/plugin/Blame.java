package dev.dkm.core.internal.plugin;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the third party's plugin that an exception came from. */
final class Blame {
  private static final Pattern OURS =
      Pattern.compile(
          "dev\\.dkm\\.(api|engine|network|core|kernels|tables|advice|strings|molecules|inducing|conv|data|formats|cli)\\..*");

  private Blame() {}

  /**
   * A message, if the exception passed through a plugin's package or jar; {@code hosts} has the
   * class that offers each extension.
   */
  static Optional<String> of(Throwable thrown, Map<Listing, Class<?>> hosts) {
    for (StackTraceElement frame : thrown.getStackTrace()) {
      if (frame.getClassName().endsWith(".SharedListener")) {
        // The caller's own listener threw it.
        break;
      }
      List<Listing> offers =
          hosts.entrySet().stream()
              .filter(host -> holds(host.getValue(), frame.getClassName()))
              .map(Map.Entry::getKey)
              .toList();
      if (!offers.isEmpty()) {
        return Optional.of(
            String.format(
                Locale.ROOT,
                "The plugin %s (%s) threw %s at %s; fix it, or remove it.",
                offers.get(0).source(),
                offers.stream().map(Listing::key).collect(Collectors.joining(", ")),
                thrown,
                frame));
      }
    }
    return Optional.empty();
  }

  private static boolean holds(Class<?> host, String className) {
    if (OURS.matcher(host.getName()).matches()) {
      return false;
    }
    try {
      Class<?> type = Class.forName(className, false, host.getClassLoader());
      return type.getClassLoader() == host.getClassLoader()
          && (host.getClassLoader() != Blame.class.getClassLoader()
              || type.getPackageName().equals(host.getPackageName()));
    } catch (ClassNotFoundException | LinkageError e) {
      return false;
    }
  }
}
