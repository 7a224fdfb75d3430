"""A trained model, whose answers are frames and arrays."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from dkm._data import Data, Floats, array, dataset, frame
from dkm._jvm import java, python_errors
from dkm._session import FilePath, Session, heard, java_path, watched

Plugins = FilePath | Iterable[FilePath]


class Model:
    """What train and load give. Data is a frame, an array or a file's path.

    A model of linked rows takes their links as edges, a frame of two ids and any weight.
    """

    def __init__(self, session: Session, model: Any) -> None:
        self._session = session
        self._model = model

    @property
    def targets(self) -> list[str]:
        return [str(name) for name in self._model.info().targets()]

    @property
    def classes(self) -> list[str]:
        """A classifier's labels, in the order of their probabilities."""
        return [str(label) for label in self._model.info().classes()]

    @property
    def relevance(self) -> dict[str, float]:
        """Each input's share of the predictions' sensitivity, the largest first."""
        return _numbers(self._model.info().relevance())

    @property
    def validation(self) -> dict[str, float]:
        """The scores on the rows that training held out."""
        scores = self._model.info().validation()
        return _numbers(scores.get().metrics()) if scores.isPresent() else {}

    def predict(
        self, data: Data, *, interval: float | None = 0.9, flags: bool = False, **options: Any
    ) -> pd.DataFrame:
        """The columns of dkm predict. With no interval there is no lower and upper."""
        with python_errors():
            rows, settings = self._read(data, options)
            made = heard(lambda listener: self._model.predict(rows, settings, listener))
            result = self._columns(made, interval)
            if flags:
                result["flags"] = json.loads(str(java("dev.dkm.cli.python.Bulk").flags(made)))
            return _indexed(result, data)

    def evaluate(self, data: Data, **options: Any) -> dict[str, float]:
        """The scores on rows that have the target."""
        with python_errors():
            rows, settings = self._read(data, options)
            scores = heard(lambda listener: self._model.evaluate(rows, settings, listener))
            return _numbers(scores.metrics())

    def sample(self, data: Data, **options: Any) -> Floats:
        """Joint draws of the function: [rows, draws], or [rows, targets, draws] for several."""
        with python_errors():
            each = [array(draws) for draws in self._model.sample(*self._read(data, options))]
        return each[0] if len(each) == 1 else np.stack(each, axis=1)

    def explain(self, data: Data, *, target: int = 0, **options: Any) -> pd.DataFrame:
        """Each input's effect, and a baseline, which add up to a row's prediction."""
        with python_errors():
            found = self._model.explain(self._read(data, options)[0])[target]
        effects = pd.DataFrame(array(found.effects()), columns=list(map(str, found.inputs())))
        effects.insert(0, "baseline", array(found.baselines())[:, 0], allow_duplicates=True)
        return _indexed(effects, data)

    def gram(self, data: Data, **options: Any) -> Floats:
        """The top kernel between the rows, or the Gram matrix of a layer."""
        with python_errors():
            rows, settings = self._read(data, options)
            return array(heard(lambda listener: self._model.gram(rows, settings, listener)))

    def embed(self, data: Data, **options: Any) -> Floats:
        """The rows' learned features."""
        with python_errors():
            return array(self._model.embed(*self._read(data, options)))

    def suggest(
        self, candidates: Data | None = None, *, pending: Data | None = None, **options: Any
    ) -> pd.DataFrame:
        """The rows to measure next, with their predictions and scores."""
        with python_errors():
            among, under_way = (
                java("java.util.Optional").ofNullable(
                    None if data is None else self._read(data, {})[0]
                )
                for data in (candidates, pending)
            )
            found = self._model.suggest(among, under_way, self._session.options(options))
            heard(lambda listener: [listener.note(note) for note in found.notes()])
            added = self._columns(found.predictions(), 0.9)
            if found.chances():
                added["chance"] = list(map(float, found.chances()))
            added["score"] = list(map(float, found.scores()))
            return pd.concat([frame(found.rows().table()), added], axis=1)

    def forecast(
        self, future: Data | None = None, *, interval: float | None = 0.9, **options: Any
    ) -> pd.DataFrame:
        """The next steps of each series; future has the other inputs' values."""
        with python_errors():
            given = [] if future is None else [self._read(future, {})[0]]
            found = self._model.forecast(*given, self._session.options(options))
            rows = frame(found.rows())
            if found.dated():
                days = [float(time) for series in found.series() for time in series.times()]
                name = self._model.info().options().asMap()["timeColumn"]
                rows[str(name)] = pd.to_datetime(days, unit="D").round("ms")
            return pd.concat([rows, self._columns(found.predictions(), interval)], axis=1)

    def update(self, data: Data, *, verbose: bool | None = None) -> "Model":
        """A model that has also learned from some more rows."""
        with python_errors():
            rows = self._read(data, {})[0]
        dkm = self._session.dkm
        return Model(
            self._session, watched(lambda own: dkm.update(self._model, rows, own), verbose)
        )

    def save(self, path: FilePath) -> None:
        """Writes the file that the command line and Java read."""
        with python_errors():
            self._model.save(java_path(path))

    def __reduce__(self) -> tuple[Any, ...]:
        out = java("java.io.ByteArrayOutputStream")()
        self._model.write(out)
        return _unpickled, (self._session, bytes(memoryview(out.toByteArray())))

    def __repr__(self) -> str:
        return f"<dkm.Model '{self._model.info().model()}' of {', '.join(self.targets)}>"

    def _read(self, data: Data, options: dict[str, Any]) -> tuple[Any, Any]:
        edges = options.pop("edges", None)
        settings = self._model.info().reading().with_(self._session.options(options))
        return dataset(self._session, data, settings, edges), settings

    def _columns(self, made: Any, interval: float | None) -> pd.DataFrame:
        bulk, parallel = java("dev.dkm.cli.python.Bulk"), self._session.threads != 1
        if labels := self.classes:
            values = np.array(bulk.classes(made, self._model.info().classes(), parallel))
            values = values.reshape(-1, 1 + len(labels))
            result = pd.DataFrame(values[:, 1:], columns=[f"p_{label}" for label in labels])
            result.insert(0, "prediction", np.array(labels)[values[:, 0].astype(int)])
            return result
        if interval is not None and not 0 < interval < 1:
            raise ValueError(f"interval is {interval}; give a share between 0 and 1, such as 0.9.")
        levels = [] if interval is None else [(1 - interval) / 2, (1 + interval) / 2]
        names = ["prediction", "sd", "sd_model", "lower", "upper"][: 3 + len(levels)]
        return pd.concat(
            [
                pd.DataFrame(
                    np.array(bulk.estimates(made, k, levels, parallel)).reshape(-1, len(names)),
                    columns=names,
                ).add_prefix(f"{target}_" if len(self.targets) > 1 else "")
                for k, target in enumerate(self.targets)
            ],
            axis=1,
        )


def train(
    data: Data,
    target: str | Sequence[str] | None = None,
    *,
    edges: Data | None = None,
    plugins: Plugins = (),
    n_jobs: int | None = None,
    verbose: bool | None = None,
    **options: Any,
) -> Model:
    """As dkm train. Rows may lack the target, as failed runs and a graph's other nodes do."""
    return fitted(Session.of(plugins, n_jobs), data, options | {"target": target}, verbose, edges)


def fitted(
    session: Session,
    data: Data,
    options: dict[str, Any],
    verbose: bool | None,
    edges: Data | None = None,
    y: Any = None,
) -> Model:
    with python_errors():
        settings = session.options(options)
        rows = dataset(session, data, settings, edges, y)
    return Model(session, watched(lambda own: session.dkm.fit(rows, settings, own), verbose))


def load(path: FilePath, *, plugins: Plugins = (), n_jobs: int | None = None) -> Model:
    """A model from its file, wherever that was trained."""
    session = Session.of(plugins, n_jobs)
    with python_errors():
        return Model(session, session.dkm.load(java_path(path)))


def design(**options: Any) -> pd.DataFrame:
    """The first rows to measure, as dkm suggest --start gives them."""
    session = Session.of((), None)
    with python_errors():
        return frame(session.dkm.design(session.options(options)))


def _unpickled(session: Session, file: bytes) -> Model:
    with python_errors():
        return Model(session, session.dkm.load(java("java.io.ByteArrayInputStream")(file)))


def _numbers(named: Any) -> dict[str, float]:
    return {str(name): float(value) for name, value in named.items()}


def _indexed(result: pd.DataFrame, data: Data) -> pd.DataFrame:
    return result.set_axis(data.index) if isinstance(data, pd.DataFrame) else result
