/** The dkm command. */
package dev.dkm.cli;
