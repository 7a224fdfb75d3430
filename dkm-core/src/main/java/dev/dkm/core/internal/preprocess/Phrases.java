package dev.dkm.core.internal.preprocess;

import java.util.Collection;
import java.util.stream.Collectors;

/** Phrases for messages. */
final class Phrases {
  private static final int SHOWN = 12;

  private Phrases() {}

  static String list(Collection<String> items) {
    return items.stream()
            .limit(SHOWN)
            .map(item -> "'" + item + "'")
            .collect(Collectors.joining(", "))
        + (items.size() > SHOWN ? " and " + (items.size() - SHOWN) + " more" : "");
  }
}
