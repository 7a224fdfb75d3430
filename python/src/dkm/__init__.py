"""Deep kernel machines, run in this process. Options are dkm's own, in snake_case."""

from dkm._estimators import DkmClassifier, DkmRegressor
from dkm._model import Model, design, load, train
from dkm._session import DkmWarning

__all__ = ["DkmClassifier", "DkmRegressor", "DkmWarning", "Model", "design", "load", "train"]
