/** Readers of tables and images, as a plugin, and the demo data. */
package dev.dkm.data;
