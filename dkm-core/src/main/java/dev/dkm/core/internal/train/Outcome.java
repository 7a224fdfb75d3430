package dev.dkm.core.internal.train;

import dev.dkm.core.internal.blend.Validation;
import dev.dkm.core.internal.model.ModelPart;
import java.util.List;

/** A run's parts, and how they did on held-out rows. */
record Outcome(List<ModelPart> parts, Validation validation) {}
