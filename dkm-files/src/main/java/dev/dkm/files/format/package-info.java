/**
 * The files of models and checkpoints: records that describe them, and an upgrade step for each
 * version. It knows none of the running code.
 */
package dev.dkm.files.format;
