package dev.dkm.core.internal.model;

import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.advice.Adviser;
import dev.dkm.api.spi.advice.OpenModel;
import dev.dkm.api.spi.learner.Predictor;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.Schema;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.PlainRows;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntConsumer;

/** A model, as advisers see it. */
record Opened(TrainedModel model) implements OpenModel {

  /** The first answer that an adviser gives. */
  <T> T ask(Function<Adviser, Optional<T>> question) {
    return registry().ask(question);
  }

  @Override
  public Schema schema() {
    return model.encoder().schema();
  }

  @Override
  public boolean hasPlainColumns() {
    return model.encoder().hasPlainColumns();
  }

  @Override
  public boolean pairsNewRows() {
    return model.encoder().encoding().kernel().isEmpty();
  }

  @Override
  public Rows encode(Dataset data) {
    return model.encode(data);
  }

  @Override
  public Predictions predict(Rows rows) {
    return model.predict(rows, Options.DEFAULTS);
  }

  @Override
  public Optional<Table> heldRows() {
    return model.keptRows();
  }

  @Override
  public Optional<Table> decode(Matrix features) {
    return new PlainRows(model.encoder()).inputs(features, 1e-12).map(Table::of);
  }

  @Override
  public void inParallel(int count, IntConsumer task) {
    model.workers().share(count, count, task);
  }

  @Override
  public List<Predictor> predictors() {
    return model.info().all().stream().map(Member::predictor).toList();
  }

  @Override
  public Optional<Table> unlabelledRows() {
    return model.encoder().review().unlabelledRows();
  }

  @Override
  public OpenModel retrained(Table rows, Options changes) {
    Options options = new PlainRows(model.encoder()).reading(model.info().options(), registry());
    return new Opened((TrainedModel) registry().fit(rows, options.with(changes)));
  }

  private Registry registry() {
    return model.info().blocks().get(0).assignment().registry();
  }
}
