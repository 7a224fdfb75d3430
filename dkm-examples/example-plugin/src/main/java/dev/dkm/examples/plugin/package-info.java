/** A plugin on dkm-api alone. */
package dev.dkm.examples.plugin;
