package dev.dkm.spark.internal;

import java.util.List;

/**
 * Where each of a model's inputs lay among the columns that training was given.
 *
 * @param width how many those were; 0 for a model of the first release, which did not say
 * @param vector whether they were the entries of one vector
 */
public record Places(int width, List<Integer> places, boolean vector) {}
