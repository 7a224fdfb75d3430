/** Plans a run, takes its steps and keeps its checkpoints. */
package dev.dkm.core.internal.train;
