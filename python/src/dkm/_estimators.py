"""scikit-learn's view of dkm."""

from collections.abc import Iterable
from typing import Any, Literal, TypeVar, overload

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_array, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import assert_all_finite, check_is_fitted, validate_data

from dkm._data import Floats, framed
from dkm._jvm import java
from dkm._model import Model, Plugins, fitted
from dkm._session import FilePath, Session

Inputs = pd.DataFrame | ArrayLike
_Self = TypeVar("_Self", bound="_Estimator")


class _Estimator(BaseEstimator):
    """Any other keyword is one of dkm's options, such as kernel or time_limit.

    plugins are jars or folders of them. n_jobs counts threads, which change no result, and is all
    by default. Progress shows in a terminal or a notebook, unless verbose says otherwise.
    """

    model_: Model

    def __init__(
        self,
        *,
        random_state: int | np.random.RandomState | None = None,
        plugins: Plugins = (),
        n_jobs: int | None = None,
        verbose: bool | None = None,
        **options: Any,
    ) -> None:
        self.random_state = random_state
        self.plugins = plugins
        self.n_jobs = n_jobs
        self.verbose = verbose
        self._options = options

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {**super().get_params(deep), **self._options}

    def set_params(self: _Self, **params: Any) -> _Self:
        own = super().get_params(deep=False)
        self._options = self._options | {name: params[name] for name in params if name not in own}
        super().set_params(**{name: params[name] for name in params if name in own})
        return self

    def explain(self, X: Inputs, **options: Any) -> pd.DataFrame:
        """Each input's effect, and a baseline, which add up to a row's prediction."""
        rows = self._rows(X)
        return self.model_.explain(rows, **options)

    def gram(self, X: Inputs, **options: Any) -> Floats:
        """The top kernel between the rows, or the Gram matrix of a layer."""
        rows = self._rows(X)
        return self.model_.gram(rows, **options)

    def save(self, path: FilePath) -> None:
        """Writes the file that dkm.load, the command line and Java read."""
        check_is_fitted(self)
        self.model_.save(path)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.three_d_array = True
        return tags

    def _rows(self, X: Any, fitting: bool = False) -> Any:
        """A frame with training's names, or an array of images."""
        if not fitting:
            check_is_fitted(self)
        rows = X
        if not isinstance(X, pd.DataFrame):
            rows = check_array(
                X, dtype=None, ensure_all_finite=False, allow_nd=True, estimator=self
            )
        validate_data(self, X, reset=fitting, skip_check_array=True)
        if rows.ndim > 2:
            return rows
        index = rows.index if isinstance(rows, pd.DataFrame) else None
        names = getattr(self, "feature_names_in_", framed(np.empty((0, rows.shape[1]))).columns)
        return pd.DataFrame(rows, index=index).set_axis(names, axis=1)

    def _fit(self, X: Inputs, y: pd.DataFrame, weights: ArrayLike | None, task: str) -> None:
        rows = self._rows(X, fitting=True)
        check_consistent_length(rows, y, weights)
        if len(y) < 2:
            raise ValueError(f"There is {len(y)} sample; training needs more.")
        options: dict[str, Any] = {"task": task, "seed": self._seed()} | self._given()
        session = Session.of(self.plugins, self.n_jobs)
        if rows.ndim > 2:
            if weights is not None:
                raise ValueError("Arrays of images take no sample_weight; drop it.")
            labels = y.to_numpy(str if task == "classification" else float)
            self.model_ = fitted(session, rows, options, self.verbose, y=labels)
            return
        added = y.set_axis(_unused(y.columns, rows.columns), axis=1)
        options["target"] = list(added.columns)
        if weights is not None:
            (name,) = _unused(["weight"], [*rows.columns, *added.columns])
            added[name] = _weights(weights)
            options["weight_column"] = name
        table = pd.concat([rows.reset_index(drop=True), added], axis=1)
        self.model_ = fitted(session, table, options, self.verbose)

    def _given(self) -> dict[str, Any]:
        return self._options

    def _seed(self) -> int | None:
        if self.random_state is None or isinstance(self.random_state, int | np.integer):
            return self.random_state if self.random_state is None else self.random_state % 2**31
        return int(check_random_state(self.random_state).randint(2**31 - 1))


class DkmRegressor(RegressorMixin, _Estimator):
    """Predicts one or more numbers, with calibrated intervals."""

    def fit(self, X: Inputs, y: Inputs, sample_weight: ArrayLike | None = None) -> "DkmRegressor":
        values = check_array(_required(y), ensure_2d=False, dtype=np.float64, input_name="y")
        self._flat = values.ndim == 1
        names = _names(y, 1 if self._flat else values.shape[1])
        self._fit(X, pd.DataFrame(values, columns=names), sample_weight, "regression")
        return self

    @overload
    def predict(self, X: Inputs, return_std: Literal[False] = False) -> Floats: ...

    @overload
    def predict(self, X: Inputs, return_std: Literal[True]) -> tuple[Floats, Floats]: ...

    def predict(self, X: Inputs, return_std: bool = False) -> Floats | tuple[Floats, Floats]:
        """The means, and if asked a new measurement's standard deviations, noise included."""
        means, sds = self._predicted(X, None, "prediction", "sd")
        return (means, sds) if return_std else means

    def predict_interval(self, X: Inputs, interval: float = 0.9) -> Floats:
        """The bounds that hold this share of new measurements, along the last axis."""
        return np.stack(self._predicted(X, interval, "lower", "upper"), axis=-1)

    def sample_y(self, X: Inputs, n_samples: int = 1, random_state: int = 0) -> Floats:
        """Joint draws of the function, along the last axis."""
        rows = self._rows(X)
        return self.model_.sample(rows, draws=n_samples, seed=random_state)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def _predicted(self, X: Inputs, interval: float | None, *columns: str) -> list[Floats]:
        rows = self._rows(X)
        made, targets = self.model_.predict(rows, interval=interval), self.model_.targets
        prefixes = [f"{target}_" for target in targets] if len(targets) > 1 else [""]
        each = [made[[own + name for own in prefixes]].to_numpy(copy=True) for name in columns]
        return [values[:, 0] if self._flat else values for values in each]


class DkmClassifier(ClassifierMixin, _Estimator):
    """Predicts classes, with calibrated probabilities."""

    def fit(
        self, X: Inputs, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> "DkmClassifier":
        labels = column_or_1d(_required(y), warn=True)
        assert_all_finite(labels, input_name="y")
        check_classification_targets(labels)
        self.classes_, places = np.unique(labels, return_inverse=True)
        cells = pd.Categorical.from_codes(places, pd.Index(self._labels()))
        self._fit(X, pd.DataFrame({_names(y, 1)[0]: cells}), sample_weight, "classification")
        return self

    def _given(self) -> dict[str, Any]:
        # To scikit-learn, yes and YES are two classes.
        own = self._options.get("skip_rules") or []
        rules = own.split(",") if isinstance(own, str) else own
        return self._options | {"skip_rules": [*rules, "labels"]}

    def predict_proba(self, X: Inputs) -> Floats:
        rows = self._rows(X)
        made, labels = self.model_.predict(rows), self._labels()
        # A class whose rows all had no weight keeps its 0.
        probabilities = np.zeros((len(made), len(labels)))
        for label in self.model_.classes:
            probabilities[:, labels.index(label)] = made[f"p_{label}"]
        return probabilities

    def predict(self, X: Inputs) -> NDArray[Any]:
        """The likeliest classes, unless an option such as balance chooses otherwise."""
        rows = self._rows(X)
        chosen = self.model_.predict(rows)["prediction"]
        return np.asarray(self.classes_[pd.Index(self._labels()).get_indexer(pd.Index(chosen))])

    def _labels(self) -> list[str]:
        """The classes as a file's would be read: 1.0 is 1."""
        key = java("dev.dkm.api.data.ColumnText").key
        return [str(key(str(label).strip())) for label in self.classes_]


def _required(y: Any) -> Any:
    if y is None:
        raise ValueError("Training requires y to be passed, but the target y is None.")
    return y


def _weights(given: ArrayLike) -> Floats:
    weights: Floats = check_array(given, ensure_2d=False, dtype=np.float64)
    if weights.ndim != 1 or not weights.any():
        raise ValueError("sample_weight needs one weight for each row, and not all of them zero.")
    return weights


def _names(y: Any, count: int) -> list[str]:
    given = list(y.columns) if isinstance(y, pd.DataFrame) else [getattr(y, "name", None)]
    if all(isinstance(name, str) for name in given):
        return list(map(str, given))
    return ["y"] if count == 1 else [f"y{k + 1}" for k in range(count)]


def _unused(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    wanted, others = list(names), set(taken)
    while others.intersection(wanted):
        wanted = [name + "_" for name in wanted]
    return wanted
