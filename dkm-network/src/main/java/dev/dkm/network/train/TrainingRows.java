package dev.dkm.network.train;

import dev.dkm.engine.Feed;
import dev.dkm.engine.Program;

/** The rows that one model trains on, wherever they lie. */
public interface TrainingRows {
  int count();

  /** Up to so many rows for initialising: a fixed random choice, or all of them in order. */
  Feed sample(int most);

  /** Streams a step's batch, which must follow from the step's number alone. */
  Program.Streamer batch(ProgramSpec program, long step, long noiseKey);

  /** Streams as many rows as the program names, for summing frozen state. */
  Program.Streamer all(ProgramSpec program);
}
