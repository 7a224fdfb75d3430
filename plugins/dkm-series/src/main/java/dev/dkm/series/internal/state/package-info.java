/** The structural model of a series, and its solution in state space. */
package dev.dkm.series.internal.state;
