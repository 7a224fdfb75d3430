/** Spark ML estimators and models. */
package dev.dkm.spark;
