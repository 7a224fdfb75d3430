package dev.dkm.api;

import java.io.Serial;
import java.util.Locale;

/** The data, options, plugin or model file is wrong. The message names the place and the remedy. */
public final class InputException extends RuntimeException {
  @Serial private static final long serialVersionUID = 1;

  /** Formats the message as {@link String#format} does, in the root locale. */
  @SuppressWarnings(
      "AnnotateFormatMethod") // The API has no dependency to take the annotation from.
  public InputException(String format, Object... arguments) {
    super(String.format(Locale.ROOT, format, arguments));
  }

  /** The same fault, with the place where it lies put in front. */
  public InputException at(Object place) {
    InputException located = new InputException("%s: %s", place, String.valueOf(getMessage()));
    located.initCause(this);
    return located;
  }
}
