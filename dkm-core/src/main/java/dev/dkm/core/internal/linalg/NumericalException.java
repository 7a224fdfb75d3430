package dev.dkm.core.internal.linalg;

import java.io.Serial;

/** A computation broke down. The message names the place. */
public final class NumericalException extends RuntimeException {
  @Serial private static final long serialVersionUID = 1;

  public NumericalException(String message) { super(message); }
}
