package dev.dkm.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.hash.Hashing;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.ref.Reference;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Repeatability, threads and memory. */
class RunningTest {
  private static final Dkm DKM = Dkm.create();

  /** Prints a hash of several models, from a JVM of its own. */
  public static void main(String[] args) {
    System.out.println(
        args.length > 0
            ? Samples.answers(DKM.fit(Samples.wave(50, 1), Samples.QUICK), Samples.wave(1, 2))
                .get(0)
                .get(0)
            : hash(1));
  }

  private static String hash(int threads) {
    Dkm dkm = Dkm.builder().threads(threads).build();
    Options table =
        Samples.QUICK
            .with(Option.INDUCING, 70)
            .with(Option.STEPS, 10)
            .with(Option.FOLDS, 3)
            .with(Option.KERNEL, Samples.spec("rational-quadratic+arccos"));
    return Stream.of(
            dkm.fit(Samples.wave(600, 1), table), dkm.fit(Digits.first(200), Samples.TINY_CONV))
        .map(model -> Hashing.sha256().hashBytes(Samples.bytes(model)).toString())
        .collect(Collectors.joining());
  }

  @Test
  void oneSeedGivesOneModelOnAnyThreadsColdOrWarm() throws Exception {
    CompletableFuture<String> alongside = CompletableFuture.supplyAsync(() -> hash(3));
    String expected = hash(1);
    assertThat(alongside.get()).isEqualTo(expected);
    assertThat(hash(2)).isEqualTo(expected);
    assertThat(
            Samples.output(
                Samples.java("--add-modules=jdk.incubator.vector", RunningTest.class.getName())))
        .contains(expected);
  }

  @Test
  void anotherSeedGivesAnotherModel() {
    Table data = Samples.wave(50, 1);
    assertThat(Samples.answers(DKM.fit(data, Samples.QUICK.with(Option.SEED, 1)), data))
        .isNotEqualTo(Samples.answers(DKM.fit(data, Samples.QUICK), data));
  }

  @Test
  void withoutTheVectorModulePlainLoopsSaySoAndAgree() throws Exception {
    List<String> lines =
        Samples.output(Samples.java(RunningTest.class.getName(), "one")).lines().toList();
    assertThat(lines)
        .filteredOn(line -> line.contains("--add-modules jdk.incubator.vector"))
        .hasSize(1);
    double expected =
        Samples.answers(DKM.fit(Samples.wave(50, 1), Samples.QUICK), Samples.wave(1, 2))
            .get(0)
            .get(0);
    assertThat(Double.parseDouble(lines.get(lines.size() - 1))).isCloseTo(expected, within(1e-6));
  }

  @Test
  void manyThreadsCanMakeTheFirstCallAtOnce() throws Exception {
    Table data = Samples.wave(300, 1);
    Model trained = DKM.fit(data, Samples.QUICK);
    Model loaded = DKM.load(new ByteArrayInputStream(Samples.bytes(trained)));
    CyclicBarrier start = new CyclicBarrier(64);
    ExecutorService pool = Executors.newFixedThreadPool(64);
    try {
      Callable<List<List<Double>>> call =
          () -> {
            start.await();
            return Samples.answers(loaded, data);
          };
      for (Future<List<List<Double>>> answers : pool.invokeAll(Collections.nCopies(64, call))) {
        assertThat(answers.get()).isEqualTo(Samples.answers(trained, data));
      }
    } finally {
      pool.shutdown();
    }
  }

  @Test
  void memoryStaysFlatOverManyPredictionsAndLoads() throws IOException {
    byte[] file = Samples.bytes(DKM.fit(Samples.wave(100, 1), Samples.QUICK));
    long[] used = new long[2];
    for (int round = 0; round < 2; round++) {
      Model model = DKM.load(new ByteArrayInputStream(file));
      for (int i = 0; i < 200; i++) {
        DKM.load(new ByteArrayInputStream(file)).predict(new double[3]);
      }
      for (int i = 0; i < 100_000 * round; i++) {
        model.predict(new double[] {i, 0, 0});
      }
      System.gc();
      used[round] = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
      Reference.reachabilityFence(model);
    }
    assertThat(used[1] - used[0]).isLessThan(2_000_000);
  }
}
