package dev.dkm.engine;

import dev.dkm.api.internal.Window;
import dev.dkm.api.math.Shape;
import dev.dkm.engine.Frame.Scratch;

/** The mean over each window's positions inside the image, down and then across; or its adjoint. */
record WindowMean<A>(
    ScaledSum<A> sum, Window window, Shape input, Shape output, boolean adjoint, int in, int out)
    implements Step<A> {
  @Override
  public void run(Frame<A> frame) {
    int slab = frame.examples * input.columns();
    int size = output.height() * input.width() * slab;
    A middle = frame.scratch(Scratch.FIRST, size);
    frame.compute.fill(middle, 0, size, 0);
    frame.compute.fill(
        frame.get(out), 0, frame.rows(adjoint ? input : output) * input.columns(), 0);
    if (!adjoint) {
      average(
          frame,
          frame.get(in),
          0,
          input.height(),
          middle,
          0,
          output.height(),
          input.width() * slab);
    }
    for (int y = 0; y < output.height(); y++) {
      average(
          frame,
          middle,
          y * input.width() * slab,
          input.width(),
          frame.get(adjoint ? in : out),
          y * output.width() * slab,
          output.width(),
          slab);
    }
    if (adjoint) {
      average(
          frame,
          frame.get(out),
          0,
          input.height(),
          middle,
          0,
          output.height(),
          input.width() * slab);
    }
  }

  /** Links the means along one axis with the parts under their windows, each of a length. */
  private void average(
      Frame<A> frame,
      A parts,
      int partsAt,
      int extent,
      A means,
      int meansAt,
      int count,
      int length) {
    for (int position = 0, run; position < count; position += run) {
      run = window.alike(position, extent);
      int first = window.firstTap(position);
      int end = window.endTap(position, extent);
      for (int tap = first; tap < end; tap++) {
        frame
            .operands
            .place(
                adjoint ? 1 : 0,
                parts,
                partsAt + window.source(position, tap) * length,
                window.stride() * length)
            .place(adjoint ? 0 : 1, means, meansAt + position * length, length);
        sum.add(frame, frame.operands.size(run, length), 1.0 / (end - first));
      }
    }
  }
}
