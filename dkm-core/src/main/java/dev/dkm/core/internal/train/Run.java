package dev.dkm.core.internal.train;

import dev.dkm.core.internal.format.RunFile;
import dev.dkm.core.internal.preprocess.Rules;
import java.util.List;
import java.util.Map;

/**
 * What a run is.
 *
 * @param source the data's path, or empty if it came from memory
 * @param candidates planned once, so that a change of defaults cannot alter a run
 */
public record Run(
    Map<String, Object> options,
    String source,
    String dataHash,
    Rules rules,
    List<Blueprint> candidates) {
  static Run of(RunFile file) {
    return new Run(
        file.options(),
        file.source(),
        file.dataHash(),
        Rules.known(file.encodingRules(), file.foldRules()),
        file.candidates().stream().map(Blueprint::of).toList());
  }

  RunFile toFile(boolean finished) {
    return new RunFile(
        options,
        source,
        dataHash,
        rules.encoding(),
        rules.folds(),
        candidates.stream().map(Blueprint::toEntry).toList(),
        finished);
  }
}
