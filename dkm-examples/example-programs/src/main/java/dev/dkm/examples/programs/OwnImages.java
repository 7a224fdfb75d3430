package dev.dkm.examples.programs;

import dev.dkm.api.Model;
import dev.dkm.api.Options;
import dev.dkm.core.Dkm;
import java.nio.file.Path;

/**
 * Learns from a subfolder of pictures for each class, and labels a new one: {@code OwnImages FOLDER
 * PICTURE}.
 */
public final class OwnImages {
  private OwnImages() {}

  /** Prints the label. */
  public static void main(String[] args) {
    Dkm dkm = Dkm.create();
    Model model = dkm.fit(dkm.read(Path.of(args[0])), Options.DEFAULTS);
    System.out.println(model.predict(dkm.read(Path.of(args[1]))).label(0));
  }
}
