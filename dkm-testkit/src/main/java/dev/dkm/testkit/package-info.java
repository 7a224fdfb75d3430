/** Checks that a plugin keeps its contracts. */
package dev.dkm.testkit;
