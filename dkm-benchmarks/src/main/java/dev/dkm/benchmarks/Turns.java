package dev.dkm.benchmarks;

import com.google.common.math.Quantiles;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.core.Dkm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;

/** Times other work in turn with a workload's steps, so that both meet the same noise. */
final class Turns implements Listener {
  private static final int WARM_UP = 30;
  private static final int TIMED = 20;

  private final DoubleSupplier step;
  private final List<Double> ratios = new ArrayList<>();
  private long resumed;

  Turns(Workload workload) {
    step = workload.step();
  }

  /** The median time of another workload's step, over this one's. */
  double ratio(Workload other) {
    DoubleSupplier rival = other.step();
    while (ratios.size() < WARM_UP + TIMED) {
      turn(rival.getAsDouble());
    }
    return median();
  }

  /** The same for a step of the default training on some images, shifted and mirrored. */
  double ratio(Path images) {
    Dkm dkm = Dkm.create();
    dkm.fit(
        dkm.read(images),
        Options.DEFAULTS
            .with(Option.STEPS, WARM_UP + TIMED + 1)
            .with(Option.CROP, 2)
            .with(Option.FLIP, true),
        this);
    return median();
  }

  @Override
  public void progress(Progress progress) {
    turn(progress.loss());
  }

  private void turn(double otherLoss) {
    long paused = System.nanoTime();
    boolean sound = Double.isFinite(otherLoss + step.getAsDouble());
    long now = System.nanoTime();
    ratios.add(sound ? (double) (paused - resumed) / (now - paused) : Double.NaN);
    resumed = now;
  }

  private double median() {
    return Quantiles.median().compute(ratios.subList(WARM_UP, WARM_UP + TIMED));
  }
}
