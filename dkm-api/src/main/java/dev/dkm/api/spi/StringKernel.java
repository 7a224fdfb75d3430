package dev.dkm.api.spi;

import java.util.Optional;

/**
 * A kernel on the text of its columns, which are read as it stands. It is a formula of what {@link
 * Columns#gram(Function, ToDoubleBiFunction)} gives.
 *
 * <pre>{@code
 * StringKernel sameLength = (columns, parameters) ->
 *     columns.gram(String::length, (a, b) -> a.equals(b) ? 1 : 0).xy();
 * }</pre>
 */
@FunctionalInterface
public interface StringKernel extends ColumnKernel {
  @Override
  default Optional<String> columnKind() {
    return Optional.of("string");
  }
}
