/** Tables and images in memory. */
package dev.dkm.api.data;
