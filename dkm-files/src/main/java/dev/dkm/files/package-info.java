/** Safe writing of files, and JSON. It serves the same version, and is no public API. */
package dev.dkm.files;
