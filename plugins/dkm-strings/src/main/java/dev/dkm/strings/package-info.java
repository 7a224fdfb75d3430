/** Columns of text and of sequences, as a plugin on the API alone. */
package dev.dkm.strings;
