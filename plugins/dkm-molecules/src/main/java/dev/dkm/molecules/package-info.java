/**
 * Columns of SMILES, as a plugin on the API alone. It is a jar of its own because the Chemistry
 * Development Kit is under the LGPL.
 */
package dev.dkm.molecules;
