/** Predicting without native libraries. */
package dev.dkm.examples.service;
