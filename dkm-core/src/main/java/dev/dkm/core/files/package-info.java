/** Safe writing of files, and JSON. It serves dkm-cli of the same version, and is no public API. */
package dev.dkm.core.files;
