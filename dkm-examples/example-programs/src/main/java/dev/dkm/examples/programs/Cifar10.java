package dev.dkm.examples.programs;

import dev.dkm.api.Option;
import dev.dkm.api.Options;

/** The papers' architecture on CIFAR-10's binaries: {@code Cifar10 FOLDER [STEPS]}. */
public final class Cifar10 {
  private Cifar10() {}

  /** Prints the test accuracy. */
  public static void main(String[] args) {
    ImageRun.trainAndTest(
        args, Options.DEFAULTS.with(Option.PRESET, "resnet20").with(Option.EPOCHS, 50.0));
  }
}
