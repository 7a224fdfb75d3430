package dev.dkm.network.probe;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Settings;
import java.util.List;

/** The layers that {@link Rig} names. */
public final class RigLayers implements Plugin {
  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public void register(Extensions extensions) {
    extensions.add(InputLayer.class, Rig.INPUT.id(), "", RigLayers::input);
    extensions.add(Layer.class, Rig.POOL.id(), "", settings -> (input, context) -> input.pooled());
    extensions.add(
        Layer.class,
        Rig.PROBE.id(),
        "",
        settings ->
            (input, context) -> {
              context.expose(input);
              return input;
            });
  }

  private static InputLayer input(Settings settings) {
    List<ColumnKernel> kernel = settings.extensions("kernel", ColumnKernel.class);
    return (features, context) -> {
      Expr inducing =
          context.matrix(
              "inducing",
              RateGroup.INDUCING,
              random -> {
                Matrix sample = context.sample(Integer.MAX_VALUE);
                return Matrix.of(sample.rows(), features.columns(), sample::get);
              });
      return kernel.isEmpty()
          ? Blocks.of(features, inducing)
          : context.apply(kernel.get(0), features, inducing);
    };
  }
}
