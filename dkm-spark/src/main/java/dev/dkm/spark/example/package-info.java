/** A job to submit to a cluster. */
package dev.dkm.spark.example;
