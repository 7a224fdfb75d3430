/** Kinds of column and of data set, which turn what users have into features. */
package dev.dkm.api.spi.input;
