/**
 * Traces, trains and runs the networks of learners. It knows no layer, likelihood or recipe by
 * name.
 */
package dev.dkm.network;
