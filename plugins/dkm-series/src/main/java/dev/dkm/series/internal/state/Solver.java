package dev.dkm.series.internal.state;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Solves many series under many settings. */
record Solver(Structure structure, Threads threads) {

  private static final int ENOUGH_POINTS = 1500;
  private static final int ENOUGH_CYCLES = 4;

  /** The latest points of each series, by which settings are judged. */
  List<List<Batch.Part>> latest(List<Track> tracks) {
    int most =
        (int)
            Math.min(
                Structure.MOST_POINTS,
                Math.max(ENOUGH_POINTS, ENOUGH_CYCLES * structure.longest()));
    return Batch.groups(
        IntStream.range(0, tracks.size()).mapToObj(s -> Batch.Part.latest(s, tracks.get(s), most)));
  }

  /** About the multiplications that one setting takes. */
  double cost(List<Track> tracks) {
    int d = structure.states();
    return latest(tracks).stream()
        .mapToDouble(
            parts ->
                (parts.get(0).to() - parts.get(0).from()) * (d + 10.0) * (d + 4.0 * parts.size()))
        .sum();
  }

  /** For each setting, how well it suits each series. */
  List<Evidence> evidence(List<Track> tracks, List<double[]> settings) {
    List<Dynamics> dynamics =
        settings.stream().map(setting -> new Dynamics(structure, setting)).toList();
    List<Evidence> all = settings.stream().map(setting -> new Evidence(tracks.size())).toList();
    for (List<Batch.Part> parts : latest(tracks)) {
      Batch batch = new Batch(structure, parts);
      List<Evidence.Column> columns =
          parts.stream()
              .flatMap(
                  part ->
                      IntStream.range(0, Track.VIEWS)
                          .filter(part.track()::has)
                          .mapToObj(view -> Evidence.Column.of(batch, part, view)))
              .toList();
      threads.run(
          settings.size(), k -> all.get(k).add(new Filter(batch.design, dynamics.get(k)), columns));
    }
    all.forEach(Evidence::pool);
    return all;
  }

  /** Work that needs a batch's filter under one setting. */
  interface Task {
    void run(Batch batch, Filter filter, int setting, List<Batch.Part> parts);
  }

  /**
   * Runs a task for each group, and each setting that any of its series wants. One thread takes a
   * small group whole.
   */
  void each(
      List<List<Batch.Part>> groups,
      List<double[]> settings,
      Function<Batch.Part, IntStream> wanted,
      Task task) {
    boolean many =
        groups.size() > 8
            && groups.get(0).get(0).to() - groups.get(0).get(0).from() <= ENOUGH_POINTS;
    Threads serial = (count, work) -> IntStream.range(0, count).forEach(work);
    (many ? threads : serial)
        .run(
            groups.size(),
            g -> {
              Batch batch = new Batch(structure, groups.get(g));
              Map<Integer, List<Batch.Part>> users = new TreeMap<>();
              batch.parts.forEach(
                  part ->
                      wanted
                          .apply(part)
                          .distinct()
                          .forEach(
                              k -> users.computeIfAbsent(k, key -> new ArrayList<>()).add(part)));
              List<Map.Entry<Integer, List<Batch.Part>>> jobs = List.copyOf(users.entrySet());
              (many ? serial : threads)
                  .run(
                      jobs.size(),
                      j -> {
                        int k = jobs.get(j).getKey();
                        task.run(
                            batch,
                            new Filter(batch.design, new Dynamics(structure, settings.get(k))),
                            k,
                            jobs.get(j).getValue());
                      });
            });
  }
}
