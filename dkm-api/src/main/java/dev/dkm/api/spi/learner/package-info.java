/** Learners, and what the library gives them. */
package dev.dkm.api.spi.learner;
