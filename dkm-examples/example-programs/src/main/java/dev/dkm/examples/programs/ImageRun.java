package dev.dkm.examples.programs;

import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.core.Dkm;
import java.nio.file.Path;

/** What the image examples share. */
final class ImageRun {
  private ImageRun() {}

  /**
   * Trains on a folder's training split and prints the accuracy on its test split; a second
   * argument sets the steps.
   */
  static void trainAndTest(String[] args, Options options) {
    Dkm dkm = Dkm.create();
    Path folder = Path.of(args[0]);
    Model model =
        dkm.fit(
            dkm.read(folder),
            args.length > 1 ? options.with(Option.STEPS, Integer.parseInt(args[1])) : options);
    Dataset test = dkm.read(folder, Options.DEFAULTS.with(Option.SPLIT, "test"), Listener.SILENT);
    System.out.println("accuracy " + model.evaluate(test).get("accuracy"));
  }
}
