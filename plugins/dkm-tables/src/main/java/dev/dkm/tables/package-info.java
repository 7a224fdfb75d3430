/** What tables need, as a plugin: kinds of column, warps, the full-rank learner and time series. */
package dev.dkm.tables;
