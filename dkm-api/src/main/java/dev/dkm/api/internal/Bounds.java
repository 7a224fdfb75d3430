package dev.dkm.api.internal;

/** A closed range. */
public record Bounds(double floor, double ceiling) {}
