/** Inducing-point layers, selectors and recipes, as a plugin. */
package dev.dkm.inducing;
