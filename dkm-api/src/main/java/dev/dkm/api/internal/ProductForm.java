package dev.dkm.api.internal;

/** How a product reads its operands, and which part of its result must be computed. */
public record ProductForm(boolean transposeLeft, boolean transposeRight, Structure needed) {}
