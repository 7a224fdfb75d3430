package dev.dkm.core.internal.plugin;

/** An extension that a plugin offers, with the name of its jar. */
public record Listing(Class<?> kind, String id, String summary, String source) {
  /** How a model file names it. */
  public String key() {
    return kind.getSimpleName() + " '" + id + "'";
  }
}
