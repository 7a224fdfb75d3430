package dev.dkm.core;

import com.google.inject.AbstractModule;
import com.google.inject.Key;
import com.google.inject.multibindings.Multibinder;
import com.google.inject.multibindings.OptionalBinder;
import com.google.inject.name.Names;
import dev.dkm.api.spi.Plugin;
import dev.dkm.core.internal.plugin.PluginLoader;
import java.util.List;

/**
 * Makes {@link Dkm} injectable, with the plugins on the class path. An application adds its own
 * with {@code Multibinder.newSetBinder(binder(), Plugin.class).addBinding()}.
 */
public final class DkmModule extends AbstractModule {
  static final String THREADS_NAME = "dkm.threads";

  /**
   * The number of threads. It defaults to the processors; set it with an {@code OptionalBinder}.
   */
  public static final Key<Integer> THREADS = Key.get(Integer.class, Names.named(THREADS_NAME));

  private final List<Plugin> plugins = PluginLoader.onClassPath();

  /** Finds the plugins. */
  public DkmModule() {}

  @Override
  protected void configure() {
    Multibinder<Plugin> binder = Multibinder.newSetBinder(binder(), Plugin.class);
    plugins.forEach(plugin -> binder.addBinding().toInstance(plugin));
    OptionalBinder.newOptionalBinder(binder(), THREADS)
        .setDefault()
        .toInstance(Runtime.getRuntime().availableProcessors());
    bind(Dkm.class);
  }
}
