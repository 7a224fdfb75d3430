package dev.dkm.api.spi;

import dev.dkm.api.math.Expr;

/**
 * A latent function's Gaussian distribution at each row.
 *
 * @param mean [rows, 1], or a column for each class
 * @param variance [rows, 1]
 */
public record Latent(Expr mean, Expr variance) {}
