package dev.dkm.engine;

import dev.dkm.api.internal.Window;
import dev.dkm.api.math.Shape;
import dev.dkm.engine.internal.compute.Compute;

/** The mean over each window's positions inside the image, down and then across; or its adjoint. */
record WindowMean<A>(Window window, Shape input, Shape output, boolean adjoint, int in, int out)
    implements Step<A> {
  @Override
  public void run(Frame<A> frame) {
    int slab = frame.examples * input.columns();
    int line = input.width() * slab;
    A image = frame.get(adjoint ? out : in);
    A means = frame.get(adjoint ? in : out);
    A middle = frame.scratch(2, line);
    frame.compute.fill(
        frame.get(out), 0, frame.rows(adjoint ? input : output) * input.columns(), 0);
    for (int y = 0; y < output.height(); y++) {
      frame.compute.fill(middle, 0, line, 0);
      if (!adjoint) {
        average(frame.compute, y, input.height(), image, middle, 0, line);
      }
      for (int x = 0; x < output.width(); x++) {
        average(
            frame.compute, x, input.width(), middle, means, (y * output.width() + x) * slab, slab);
      }
      if (adjoint) {
        average(frame.compute, y, input.height(), image, middle, 0, line);
      }
    }
  }

  /** Links the mean at {@code meanAt} with the parts under one window along one axis. */
  private void average(
      Compute<A> compute, int position, int extent, A parts, A mean, int meanAt, int length) {
    int first = Math.max(0, window.source(position, 0));
    int end = Math.min(extent, window.source(position, window.size()));
    for (int part = first; part < end; part++) {
      if (adjoint) {
        compute.accumulate(mean, meanAt, 1.0 / (end - first), parts, part * length, length);
      } else {
        compute.accumulate(parts, part * length, 1.0 / (end - first), mean, meanAt, length);
      }
    }
  }
}
