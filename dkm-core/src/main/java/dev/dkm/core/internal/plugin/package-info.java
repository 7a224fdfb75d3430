/** Finds plugins, and keeps their factories and options. */
package dev.dkm.core.internal.plugin;
