package dev.dkm.api.internal;

/**
 * A sparse matrix by rows, in arrays that nobody changes.
 *
 * @param starts each row's first entry, and then the number of entries
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record SparseEntries(int[] starts, int[] columns, double[] values) {}
