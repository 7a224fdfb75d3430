package dev.dkm.core.internal.train;

import dev.dkm.api.spi.learner.Schema;
import dev.dkm.core.internal.model.Assignment;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Rules;
import dev.dkm.engine.Workers;
import dev.dkm.files.format.CandidateEntry;
import dev.dkm.files.format.Container;
import dev.dkm.files.format.RunFile;
import java.util.Map;
import java.util.function.Function;

/**
 * What a run is: its checkpoint's header, in which the candidates are planned once, so that a
 * change of defaults cannot alter it.
 */
public record Run(RunFile file) {
  static Run of(
      Map<String, Object> options, String source, String dataHash, Rules rules, Lineup lineup) {
    return new Run(
        new RunFile(
            options,
            source,
            dataHash,
            rules.encoding(),
            rules.folds(),
            rules.kinds(),
            lineup.candidates().stream().map(Assignment::toEntry).toList(),
            false,
            lineup.blend(),
            lineup.noise().stream().map(Assignment::toEntry).toList(),
            ""));
  }

  public Rules rules() {
    return new Rules(file.encodingRules(), file.foldRules(), file.kinds());
  }

  /** Its candidates, for a registry that sees its options. */
  Lineup lineup(Schema schema, Registry registry, Workers workers) {
    Function<CandidateEntry, Assignment> assigned =
        entry -> Assignment.of(entry, schema, registry, workers);
    try {
      return new Lineup(
          file.candidates().stream().map(assigned).toList(),
          file.blend(),
          file.noise().stream().map(assigned).findFirst());
    } catch (IllegalArgumentException e) {
      throw Container.damaged("The checkpoint", "its plan cannot be read");
    }
  }

  RunFile toFile(boolean finished, String id) {
    return new RunFile(
        file.options(),
        file.source(),
        file.dataHash(),
        file.encodingRules(),
        file.foldRules(),
        file.kinds(),
        file.candidates(),
        finished,
        file.blend(),
        file.noise(),
        id);
  }
}
