/**
 * Reads and writes Parquet. Apache's libraries decode its footers and values; their reader of whole
 * files needs Hadoop.
 */
package dev.dkm.formats.parquet;
