package dev.dkm.core.internal.train;

import dev.dkm.core.internal.format.RunFile;
import dev.dkm.core.internal.preprocess.Rules;
import java.util.Map;

/**
 * What a run is.
 *
 * @param source the data's path, or empty if it came from memory
 * @param lineup planned once, so that a change of defaults cannot alter a run
 */
public record Run(
    Map<String, Object> options, String source, String dataHash, Rules rules, Lineup lineup) {
  static Run of(RunFile file) {
    return new Run(
        file.options(),
        file.source(),
        file.dataHash(),
        Rules.known(file.encodingRules(), file.foldRules()),
        new Lineup(
            file.candidates().stream().map(Blueprint::of).toList(),
            file.blend(),
            file.noise().stream().map(Blueprint::of).findFirst()));
  }

  RunFile toFile(boolean finished, String id) {
    return new RunFile(
        options,
        source,
        dataHash,
        rules.encoding(),
        rules.folds(),
        lineup.candidates().stream().map(Blueprint::toEntry).toList(),
        finished,
        lineup.blend(),
        lineup.noise().stream().map(Blueprint::toEntry).toList(),
        id);
  }
}
