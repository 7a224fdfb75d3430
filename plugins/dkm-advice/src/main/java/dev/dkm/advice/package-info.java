/** Explanations and suggestions, as a plugin that needs only what a model lays open. */
package dev.dkm.advice;
