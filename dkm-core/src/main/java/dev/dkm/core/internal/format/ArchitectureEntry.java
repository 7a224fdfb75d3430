package dev.dkm.core.internal.format;

import dev.dkm.api.spi.Spec;
import java.util.List;
import java.util.Map;

/**
 * Everything about a model except its numbers.
 *
 * @param precision {@code float32} or {@code float64}, on the data side
 * @param sideColumns the names of those that rows carry
 * @param options those that the extensions read
 * @param columns the encoder's inputs; a file that holds the encoder leaves them out
 * @param unit the standard deviation of a single target, by which it is scaled
 */
public record ArchitectureEntry(
    Spec input,
    List<Spec> layers,
    Spec likelihood,
    ShapeEntry features,
    int outputs,
    boolean exact,
    double outputPenalty,
    boolean images,
    String precision,
    @MayBeAbsent List<String> sideColumns,
    @MayBeAbsent Map<String, Object> options,
    @MayBeAbsent List<EncoderEntry.InputEntry> columns,
    @MayBeAbsent double unit) {}
