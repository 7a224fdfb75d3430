package dev.dkm.api;

import java.io.Serial;

/** The numbers broke down and could not be recovered. The message names the layer and the step. */
public final class NumericalException extends RuntimeException {
  @Serial private static final long serialVersionUID = 1;

  /** With a message for the user. */
  public NumericalException(String message) {
    super(message);
  }
}
