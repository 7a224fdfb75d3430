/** The exact models, and the learner that trains any recipe's plan. */
package dev.dkm.kernels.model;
