package dev.dkm.files.format;

import java.util.List;
import java.util.Map;

/**
 * The header of a checkpoint's run.ckpt, which has no matrices.
 *
 * @param source the data's path, or empty if it came from memory
 * @param encodingRules the edition of the rules by which the data is encoded
 * @param foldRules that by which it is dealt into folds
 * @param kinds the ids of the kinds of column and data that it may be read as
 * @param blend whether the candidates are blended; otherwise one is an ensemble
 * @param noise the model of a blend's noise, if it may have one
 * @param id what its members' files name it by
 */
public record RunFile(
    Map<String, Object> options,
    String source,
    String dataHash,
    int encodingRules,
    int foldRules,
    List<String> kinds,
    List<CandidateEntry> candidates,
    boolean finished,
    @MayBeAbsent boolean blend,
    @MayBeAbsent List<CandidateEntry> noise,
    @MayBeAbsent String id) {}
