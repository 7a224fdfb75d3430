package dev.dkm.examples.programs;

import dev.dkm.api.Options;

/** The default model on a folder of IDX files: {@code Mnist FOLDER [STEPS]}. */
public final class Mnist {
  private Mnist() {}

  /** Prints the test accuracy. */
  public static void main(String[] args) {
    ImageRun.trainAndTest(args, Options.DEFAULTS);
  }
}
