package dev.dkm.examples.programs;

import com.google.inject.AbstractModule;
import com.google.inject.Guice;
import com.google.inject.multibindings.Multibinder;
import com.google.inject.multibindings.OptionalBinder;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.core.DkmModule;
import dev.dkm.data.DemoData;

/**
 * An application that installs {@link DkmModule} and binds a plugin and a thread count of its own.
 */
public final class GuiceApplication extends AbstractModule {
  private GuiceApplication() {}

  @Override
  protected void configure() {
    install(new DkmModule());
    Multibinder.newSetBinder(binder(), Plugin.class).addBinding().to(HousePlugin.class);
    OptionalBinder.newOptionalBinder(binder(), DkmModule.THREADS).setBinding().toInstance(1);
  }

  /** Prints the error of a model that uses the application's kernel. */
  public static void main(String[] args) {
    Dkm dkm = Guice.createInjector(new GuiceApplication()).getInstance(Dkm.class);
    Options options =
        Options.target("strength")
            .with(Option.KERNEL, Spec.of("house"))
            .with(Option.INDUCING, 20)
            .with(Option.STEPS, 100);
    System.out.println(
        "rmse "
            + dkm.fit(DemoData.concrete(), options).info().validation().orElseThrow().get("rmse"));
  }

  static final class HousePlugin implements Plugin {
    @Override
    public int apiVersion() {
      return API_VERSION;
    }

    @Override
    public void register(Extensions extensions) {
      extensions.add(
          Kernel.class,
          "house",
          "Inverse multiquadric",
          settings -> (gram, parameters) -> gram.squaredDistance().plus(1).sqrt().reciprocal());
    }
  }
}
