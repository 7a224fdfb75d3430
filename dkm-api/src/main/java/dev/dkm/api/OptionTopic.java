package dev.dkm.api;

/** The part of the work that an option steers, which decides the commands that have its flag. */
public enum OptionTopic {
  /** How files are read: every command that takes data. */
  READING,
  /** What the columns are for: train, compare and inspect. */
  COLUMNS,
  /** The model and its schedule: train and compare. */
  TRAINING,
  /** One run of training: train. */
  RUN,
  /** How a model is applied: predict and evaluate. */
  PREDICTING,
  /** What one command asks of a model: predict, sample, suggest or embed. */
  ASKING,
  /** Too nested for a flag: config files and Java only. */
  CONFIG
}
