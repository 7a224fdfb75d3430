package dev.dkm.benchmarks;

import java.util.function.DoubleSupplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Whole training steps and predictions. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up.
public class Steps {
  @Param({"conv-1", "conv-2", "conv-4", "pooled", "dense-256"})
  public String workload;

  @Param({"train", "predict"})
  public String work;

  @Param("2")
  public int threads;

  private DoubleSupplier action;

  @Setup
  public void setUp() {
    action =
        work.equals("train")
            ? new Workload(workload, threads).step()
            : new Workload(workload, threads).prediction();
  }

  @Benchmark
  public double batch() {
    return action.getAsDouble();
  }
}
