package dev.dkm.examples.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BoostedTreesTest {
  private static final Dkm DKM = Dkm.create();
  private static final Options QUICK =
      Options.target("y")
          .with(Option.STEPS, 60)
          .with(Option.LEARNERS, List.of("sparse", "full-rank", "trees"));

  @Test
  void itEarnsAShareWhereThresholdsAreSharpAndSurvivesACheckpointAndTheFile(@TempDir Path folder)
      throws IOException {
    Table data = steps(400, 1);
    assertThatThrownBy(
            () ->
                DKM.fit(
                    data, QUICK.with(Option.CHECKPOINT, folder.toString()), Samples.stopAt(200)))
        .isInstanceOf(CancellationException.class);
    Model model =
        DKM.load(
            new ByteArrayInputStream(Samples.bytes(DKM.resume(folder, data, Listener.SILENT))));
    assertThat(model.info().parts())
        .anyMatch(part -> part.model().equals("trees") && part.share() > 0.2);
    assertThat(Samples.bytes(model)).isEqualTo(Samples.bytes(DKM.fit(data, QUICK)));
    Table test = steps(1000, 2);
    assertThat(model.evaluate(test).get("rmse"))
        .isLessThan(
            DKM.fit(data, QUICK.with(Option.LEARNERS, List.of("full-rank")))
                .evaluate(test)
                .get("rmse"));
  }

  private static Table steps(int rows, long seed) {
    Random noise = new Random(-seed);
    return Samples.table(
        Samples.inputs(rows, 4, seed),
        x -> (x[0] > 0 && x[1] > 0 && x[2] > -0.5 ? 2 : 0) + 0.1 * noise.nextGaussian());
  }
}
