package dev.dkm.api.spi.learner;

import java.util.Set;

/**
 * A candidate, and how it stands to the others.
 *
 * @param suitability where one model is wanted, the highest wins; in a blend it sets the order of
 *     the parts. With 0 or less it trains only if the user names it
 * @param replaces the ids of learners that it makes needless in a blend, unless the user names them
 */
public record Offer(Candidate candidate, int suitability, Set<String> replaces) {
  /** Only for a user who asks for it. */
  public static final int IF_NAMED = 0;

  /** Worth a try in a blend, but no match for the usual model on its own. */
  public static final int WORTH_TRYING = 5;

  /** The usual model for such data. */
  public static final int USUAL = 50;

  /** Made for just these data or options. */
  public static final int SPECIALIST = 70;

  /** Copies the set. */
  public Offer {
    replaces = Set.copyOf(replaces);
  }

  /** An offer that may replace some learners. */
  public static Offer of(Candidate candidate, int suitability, String... replaces) {
    return new Offer(candidate, suitability, Set.of(replaces));
  }
}
