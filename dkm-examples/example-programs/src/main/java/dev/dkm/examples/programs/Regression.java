package dev.dkm.examples.programs;

import dev.dkm.api.Estimate;
import dev.dkm.api.Model;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.core.Dkm;
import java.nio.file.Path;
import java.util.Locale;

/** Trains on a table: {@code Regression DATA.csv TARGET MODEL.dkm}. */
public final class Regression {
  private Regression() {}

  /** Prints the first row's prediction and 90% interval. */
  public static void main(String[] args) {
    Dkm dkm = Dkm.create();
    Dataset data = dkm.read(Path.of(args[0]));
    Model model = dkm.fit(data, Options.target(args[1]));
    Estimate first = model.predict(data).estimate(0);
    model.save(Path.of(args[2]));
    System.out.printf(
        Locale.ROOT,
        "%.2f, from %.2f to %.2f%n",
        first.mean(),
        first.quantile(0.05),
        first.quantile(0.95));
  }
}
