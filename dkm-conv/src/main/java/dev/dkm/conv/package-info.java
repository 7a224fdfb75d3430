/** Convolutional layers and the image presets, as a plugin. */
package dev.dkm.conv;
