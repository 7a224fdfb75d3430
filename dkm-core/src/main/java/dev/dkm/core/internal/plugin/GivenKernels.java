package dev.dkm.core.internal.plugin;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Gram;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.Columns;
import dev.dkm.api.spi.Given;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Parameters;
import java.util.Map;
import java.util.Optional;

/** Kernels whose parameters take the values that their spec gives them. */
final class GivenKernels {
  private GivenKernels() {}

  /** Anything but a kernel or a column kernel stays as it is. */
  static Object applied(Map<String, Given> givens, Object extension, Class<?> kind) {
    return kind == ColumnKernel.class
        ? new OfColumns((ColumnKernel) extension, givens)
        : extension instanceof Kernel kernel ? new OfGram(kernel, givens) : extension;
  }

  private record OfGram(Kernel kernel, Map<String, Given> givens) implements Kernel {
    @Override
    public Expr evaluate(Gram gram, Parameters parameters) {
      return parameters.given(givens, () -> kernel.evaluate(gram, parameters));
    }

    @Override
    public int mostDimensions() {
      return kernel.mostDimensions();
    }

    @Override
    public boolean isDirectional() {
      return kernel.isDirectional();
    }
  }

  private record OfColumns(ColumnKernel kernel, Map<String, Given> givens) implements ColumnKernel {
    @Override
    public Expr evaluate(Columns columns, Parameters parameters) {
      return parameters.given(givens, () -> kernel.evaluate(columns, parameters));
    }

    @Override
    public Optional<String> columnKind() {
      return kernel.columnKind();
    }

    @Override
    public boolean needsRealRows() {
      return kernel.needsRealRows();
    }
  }
}
