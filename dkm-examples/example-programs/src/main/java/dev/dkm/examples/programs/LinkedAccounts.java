package dev.dkm.examples.programs;

import dev.dkm.api.Model;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import dev.dkm.graph.GraphPlugin;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Finds the accounts of a fraud ring from whom they trade with. The graph is made up, so that it
 * needs no data.
 */
public final class LinkedAccounts {
  private static final int ACCOUNTS = 200;
  private static final int TRADES = 800;

  private LinkedAccounts() {}

  /** Prints the accuracy on the accounts that had no label. */
  public static void main(String[] args) {
    Random random = new Random(1);
    // Every fourth account is in the ring, and nine trades in ten stay on one side.
    int[] from = random.ints(TRADES, 0, ACCOUNTS).toArray();
    Table trades =
        Table.of(
            Column.of("from", IntStream.of(from).asDoubleStream().toArray()),
            Column.of(
                "to",
                IntStream.of(from)
                    .mapToDouble(
                        own ->
                            random.nextInt(10) == 0
                                ? random.nextInt(ACCOUNTS)
                                : own % 4 + 4 * random.nextInt(ACCOUNTS / 4))
                    .toArray()));
    Table accounts =
        Table.of(
            Column.of("id", IntStream.range(0, ACCOUNTS).asDoubleStream().toArray()),
            Column.of(
                "night",
                IntStream.range(0, ACCOUNTS)
                    .mapToDouble(own -> (own % 4 == 0 ? 1 : 0) + random.nextGaussian())
                    .toArray()),
            Column.of(
                "fraud",
                IntStream.range(0, ACCOUNTS)
                    .mapToObj(own -> own >= ACCOUNTS / 2 ? "" : truth(own))
                    .toArray(String[]::new)));

    Table graph = GraphPlugin.link(accounts, trades, Options.DEFAULTS);
    Model model = Dkm.create().fit(graph, Options.target("fraud"));
    Predictions predictions = model.predict(graph);

    System.out.printf(
        Locale.ROOT,
        "Accuracy %.3f%n",
        IntStream.range(ACCOUNTS / 2, ACCOUNTS)
            .map(own -> predictions.label(own).equals(truth(own)) ? 1 : 0)
            .average()
            .orElseThrow());
  }

  private static String truth(int account) {
    return account % 4 == 0 ? "yes" : "no";
  }
}
