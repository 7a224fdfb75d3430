package dev.dkm.core.internal.train;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.core.files.Json;
import dev.dkm.core.internal.model.Member;
import dev.dkm.core.internal.model.ModelDescription;
import dev.dkm.core.internal.model.ModelPart;
import dev.dkm.core.internal.model.TrainedModel;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.network.Batch;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.core.internal.preprocess.PlainRows;
import dev.dkm.core.internal.preprocess.Precomputed;
import dev.dkm.core.internal.preprocess.Rules;
import dev.dkm.core.internal.preprocess.TrainingData;
import dev.dkm.core.internal.solve.Solver;
import dev.dkm.engine.Workers;
import dev.dkm.engine.linalg.Factoriser;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Adds rows to a trained model. One that holds its training rows is trained again where that
 * matters; otherwise only its outputs change.
 */
public final class Update {
  /** With fewer rows, training again is quick, and the kernel still has much to learn. */
  private static final int FEW_ROWS = 200;

  /** The share of flagged new rows from which on they are a new region, and no stray values. */
  private static final double NOVEL = 0.1;

  private static final String REMEDY =
      "train again on all rows, with --init to start from this model";

  private final Registry registry;
  private final Workers workers;
  private final TrainedModel model;
  private final Listener listener;

  public Update(Registry registry, Workers workers, Model model, Listener listener) {
    this.registry = registry;
    this.workers = workers;
    this.model = (TrainedModel) model;
    this.listener = listener;
  }

  public Model with(Dataset given) {
    ModelDescription description = model.description();
    Encoder encoder = description.encoder();
    if (encoder.takesImages() || Precomputed.holds(encoder.inputs())) {
      throw new InputException(
          "A model of images or of a precomputed kernel cannot take in rows; train again on all of"
              + " them.");
    }
    Table rows = (Table) encoder.labelled(given, listener);
    if (rows.rows() == 0) {
      throw new InputException("No new row has a target; give labelled rows.");
    }
    Examples examples = encoder.encode(rows, Listener.SILENT);
    long novel =
        IntStream.range(0, rows.rows())
            .filter(row -> examples.flags(row).stream().anyMatch(flag -> !flag.startsWith("gap:")))
            .count();
    Optional<Table> all = model.keptRows().map(kept -> new PlainRows(encoder).joined(kept, rows));
    if (all.isPresent() && (novel > NOVEL * rows.rows() || isStale(all.get().rows(), rows))) {
      listener.note(
          "Training again on the "
              + (all.get().rows() - rows.rows())
              + " rows that the model holds and the "
              + rows.rows()
              + " new ones.");
      Options options =
          Json.options(
              description
                  .provenance()
                  .getOrDefault("options", "{}")
                  .getBytes(StandardCharsets.UTF_8),
              "The model's options",
              registry.options());
      return new Fit(
              registry, workers, all.get(), new PlainRows(encoder).reading(options), listener)
          .start();
    }
    if (all.isEmpty()
        && !description
            .architecture()
            .create(registry, Likelihood.class, description.likelihood())
            .isConjugate()) {
      throw new InputException(
          "This model holds no rows, and its likelihood has no closed form to add to; %s.", REMEDY);
    }
    NewCategories widened = NewCategories.of(description, model.weights(), rows);
    if (novel > 0
        && description.owners().stream()
            .anyMatch(part -> !part.architecture().input().id().equals("dense-input"))) {
      String fault =
          novel + " new rows have a category or a value that the model cannot tell from others; ";
      if (novel > NOVEL * rows.rows()) {
        throw new InputException("%s%s.", fault, REMEDY);
      }
      listener.warning(fault + "to learn them, train again on all rows.");
    }
    return solved(widened, rows, all);
  }

  private boolean isStale(int total, Table rows) {
    ModelDescription description = model.description();
    List<String> classes = description.classes();
    return total < FEW_ROWS
        || 2 * rows.rows() > total
        || description.owners().stream().anyMatch(part -> part.architecture().exact())
        || (!classes.isEmpty()
            && TrainingData.withClasses(rows, description.targets().get(0), classes).rows()
                < rows.rows());
  }

  private Model solved(NewCategories start, Table rows, Optional<Table> all) {
    ModelDescription old = start.description();
    List<ModelPart> owners = old.owners();
    Examples added = old.encoder().encode(rows, listener);
    List<Map<String, Matrix>> weights =
        IntStream.range(0, owners.size())
            .mapToObj(
                k -> {
                  Architecture architecture = owners.get(k).architecture();
                  Map<String, Matrix> own = start.weights().get(k);
                  if (architecture.isFullRank()) {
                    return new Solver(
                            registry,
                            architecture,
                            Solver.average(List.of(own)),
                            workers,
                            Factoriser.fastest())
                        .solve(
                            Batch.of(old.encoder().encode(all.orElseThrow(), Listener.SILENT)), 0);
                  }
                  return k < old.members() && own.containsKey("output/bestMean0")
                      ? new InducingUpdate(registry, architecture, own, workers).with(added)
                      : own;
                })
            .toList();
    Map<String, String> provenance = new LinkedHashMap<>(old.provenance());
    provenance.merge(
        "rows",
        Integer.toString(rows.rows()),
        (before, more) -> Long.toString(Long.parseLong(before) + rows.rows()));
    provenance.merge(
        "updatesSha256",
        Provenance.hash(rows, Rules.CURRENT),
        (before, more) -> before + "+" + more);
    listener.note(
        "Added "
            + rows.rows()
            + " rows. The kernels, the calibration and the held-out scores are those from before.");
    return new TrainedModel(
        old.with(old.blocks(), old.encoder(), provenance),
        weights,
        workers.map(
            weights.size(),
            k -> new Member(registry, owners.get(k).architecture(), weights.get(k), workers)),
        registry,
        workers);
  }
}
