package dev.dkm.core.internal.plugin;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import dev.dkm.api.InputException;
import dev.dkm.api.spi.Plugin;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds plugins with ServiceLoader, on the class path and in jars of their own. */
public final class PluginLoader {
  private PluginLoader() {}

  /** The plugins beside the library, and those that the thread's context class loader adds. */
  public static List<Plugin> onClassPath() {
    Map<Class<?>, Plugin> found = new LinkedHashMap<>();
    Stream.of(PluginLoader.class.getClassLoader(), Thread.currentThread().getContextClassLoader())
        .filter(PluginLoader::seesThisApi)
        .distinct()
        .forEach(
            loader ->
                load(loader, "on the class path")
                    .forEach(plugin -> found.putIfAbsent(plugin.getClass(), plugin)));
    return List.copyOf(found.values());
  }

  /** The plugins in a jar, or in each jar of a folder. */
  public static List<Plugin> in(Path path) {
    return in(path, new HashSet<>());
  }

  /**
   * The same, without the jars whose contents have been seen; it adds the others' hashes to those.
   */
  public static List<Plugin> in(Path path, Set<String> seen) {
    try {
      if (Files.isDirectory(path)) {
        try (Stream<Path> files = Files.list(path)) {
          return files
              .filter(file -> file.toString().endsWith(".jar"))
              .sorted()
              .flatMap(jar -> in(jar, seen).stream())
              .toList();
        }
      }
      if (!Files.isRegularFile(path)) {
        throw new InputException("The plugin %s does not exist; check the path.", path);
      }
      if (!seen.add(MoreFiles.asByteSource(path).hash(Hashing.sha256()).toString())) {
        return List.of();
      }
      List<Plugin> plugins =
          load(
              new URLClassLoader(new URL[] {path.toUri().toURL()}, new ApiOnly()), path.toString());
      if (plugins.isEmpty()) {
        throw new InputException(
            "%s holds no plugin; give a jar that lists one in META-INF/services/%s.",
            path, Plugin.class.getName());
      }
      return plugins;
    } catch (IOException e) {
      throw failed(path.toString(), e);
    }
  }

  /** The jar that a class came from, or else the class's name. */
  static String source(Class<?> type) {
    CodeSource code = type.getProtectionDomain().getCodeSource();
    String path = code == null || code.getLocation() == null ? "" : code.getLocation().getPath();
    return path.endsWith(".jar") ? path.substring(path.lastIndexOf('/') + 1) : type.getName();
  }

  static InputException failed(String source, Throwable cause) {
    InputException error =
        new InputException(
            "The plugin %s failed to load (%s); rebuild it against this dkm-api with its libraries"
                + " inside, or remove it.",
            source, cause.getCause() == null ? cause : cause.getCause());
    error.initCause(cause);
    return error;
  }

  private static boolean seesThisApi(@Nullable ClassLoader loader) {
    try {
      return loader != null && loader.loadClass(Plugin.class.getName()).equals(Plugin.class);
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  private static List<Plugin> load(ClassLoader loader, String source) {
    try {
      return ServiceLoader.load(Plugin.class, loader).stream()
          .map(ServiceLoader.Provider::get)
          .toList();
    } catch (ServiceConfigurationError | LinkageError e) {
      throw failed(source, e);
    }
  }

  /** Shares the JDK and dkm-api with a plugin, and nothing else. */
  private static final class ApiOnly extends ClassLoader {
    ApiOnly() {
      super(ClassLoader.getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      if (!name.startsWith("dev.dkm.api.")) {
        throw new ClassNotFoundException(name);
      }
      return Class.forName(name, false, Plugin.class.getClassLoader());
    }
  }
}
