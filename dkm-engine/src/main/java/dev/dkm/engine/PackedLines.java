package dev.dkm.engine;

import static dev.dkm.engine.internal.compute.Compute.PACK;

import dev.dkm.engine.internal.compute.Compute;

/**
 * The layout in which a convolution reads lines of an image: padded with zeros, dealt into one
 * phase for each step of the stride, and cut into blocks of channels. Every tap of the window is
 * then a constant offset from the output's row, so no patch is ever copied out.
 */
record PackedLines(int width, int channels, int padding, int stride) {
  /** Positions in one phase. */
  private int length() {
    return (width + 2 * padding + stride - 1) / stride + 1;
  }

  /** Elements in one packed line. */
  int size(int examples) {
    return (channels + PACK - 1) / PACK * blockSize(examples);
  }

  /** Elements to allocate for so many lines; the last register tile reads past their end. */
  int capacity(int lines, int examples) {
    return lines * size(examples) + Compute.TILE_ROWS * PACK;
  }

  private int blockSize(int examples) {
    return stride * length() * examples * PACK;
  }

  private int offset(int paddedX, int examples) {
    return (paddedX % stride * length() + paddedX / stride) * examples * PACK;
  }

  <A> void pack(Compute<A> compute, A from, int fromAt, A to, int toAt, int examples) {
    pad(compute, to, toAt, examples);
    copy(compute, from, fromAt, to, toAt, examples);
  }

  <A> void pad(Compute<A> compute, A to, int toAt, int examples) {
    for (int block = toAt; block < toAt + size(examples); block += blockSize(examples)) {
      for (int x = 0; x < padding; x++) {
        compute.fill(to, block + offset(x, examples), examples * PACK, 0);
        compute.fill(to, block + offset(padding + width + x, examples), examples * PACK, 0);
      }
    }
  }

  <A> void copy(Compute<A> compute, A from, int fromAt, A to, int toAt, int examples) {
    int run = stride == 1 ? width : 1;
    for (int c = 0, block = toAt; c < channels; c += PACK, block += blockSize(examples)) {
      for (int x = 0; x < width; x += run) {
        compute.copy(
            from,
            fromAt + x * examples * channels + c,
            channels,
            to,
            block + offset(padding + x, examples),
            PACK,
            run * examples,
            Math.min(PACK, channels - c));
      }
    }
  }

  /** Writes one tap's offset for every channel, and returns the next free index. */
  int tap(int[] offsets, int at, int lineAt, int paddedX, int examples) {
    int start = lineAt + offset(paddedX, examples);
    int block = blockSize(examples);
    for (int c = 0; c < channels; c++) {
      offsets[at + c] = start + c / PACK * block + c % PACK;
    }
    return at + channels;
  }
}
