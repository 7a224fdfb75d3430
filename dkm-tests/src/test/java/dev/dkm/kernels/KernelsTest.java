package dev.dkm.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.probe.Workbench;
import dev.dkm.network.probe.Rig;
import dev.dkm.network.probe.RigModel;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class KernelsTest {
  private static final Workbench BENCH = new Workbench();

  @Test
  void kernelsFollowTheirDefinitions() {
    double[][] x = {{0.3, -1.2}, {0.9, 0.4}};
    double xy = (0.3 * 0.9 - 1.2 * 0.4) / 2;
    double xx = (0.09 + 1.44) / 2;
    double yy = (0.81 + 0.16) / 2;
    double r = Math.sqrt(xx + yy - 2 * xy);
    Map.of(
            "polynomial(degree=3)",
            Math.pow(xy + 1, 3),
            "matern12",
            Math.exp(-r),
            "matern52",
            (1 + Math.sqrt(5) * r + 5 * r * r / 3) * Math.exp(-Math.sqrt(5) * r),
            "rational-quadratic",
            1 / (1 + r * r / 2),
            "erf",
            2 / Math.PI * Math.asin(2 * xy / Math.sqrt((1 + 2 * xx) * (1 + 2 * yy))),
            "normalised-quadratic(sharpness=4)",
            (xy + 2 * xy * xy / Math.sqrt(xx * yy)) / 3,
            "rbf*linear+linear",
            Math.exp(-r * r / 2) * xy + xy)
        .forEach(
            (id, expected) -> {
              List<Spec> layers =
                  List.of(Spec.of("kernel").with("kernel", id).with("bias", 0), Rig.PROBE);
              Rig rig =
                  new Rig(
                      BENCH,
                      RigModel.of(Rig.INPUT, layers, "gaussian", Shape.row(2), 1),
                      Matrix.of(x),
                      Matrix.filled(2, 1, 0),
                      Map.of());
              assertThat(rig.probes().get(0).ti().get(0, 1))
                  .as(id)
                  .isCloseTo(expected, within(1e-12));
            });
  }
}
