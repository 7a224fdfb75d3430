/**
 * Readers of workbooks and of Parquet, ARFF and LIBSVM files, apart so that a service which only
 * predicts stays small.
 */
@NullMarked
package dev.dkm.formats;

import org.jspecify.annotations.NullMarked;
