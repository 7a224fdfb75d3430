/** What is built on a trained model: explanations and suggestions. */
package dev.dkm.api.spi.advice;
