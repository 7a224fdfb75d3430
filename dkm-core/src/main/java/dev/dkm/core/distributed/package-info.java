/**
 * Training on rows that lie in other processes. It serves dkm-spark of the same version, and is no
 * public API.
 */
package dev.dkm.core.distributed;
