package dev.dkm.spark;

import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Plugin;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.TaskContext;

/** A kernel that, once armed, fails the next task that builds it. */
public final class FlakyPlugin implements Plugin {
  static final AtomicBoolean ARMED = new AtomicBoolean();

  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public void register(Extensions extensions) {
    extensions.add(
        Kernel.class,
        "flaky",
        "Fails once",
        settings ->
            (gram, parameters) -> {
              if (TaskContext.get() != null && ARMED.getAndSet(false)) {
                throw new IllegalStateException("This task fails on purpose");
              }
              return gram.squaredDistance().plus(1).reciprocal();
            });
  }
}
