/** The manual's programs. */
package dev.dkm.examples.programs;
