"""Frames and arrays to Java and back, a whole column at a time."""

import json
import os
import tempfile
from pathlib import Path
from typing import Any

import jpype
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from pandas.api import types

from dkm._jvm import java
from dkm._session import FilePath, Session, heard, java_path

Data = pd.DataFrame | ArrayLike | FilePath
Floats = NDArray[np.float64]


def dataset(
    session: Session, data: Data, options: Any, edges: Data | None = None, y: Any = None
) -> Any:
    """A file, a table, or images of three or four dimensions with their targets y."""
    if isinstance(data, str | os.PathLike):
        path = java_path(data)
        rows = heard(lambda listener: session.dkm.read(path, options, listener))
    elif np.ndim(data) > 2:
        # The reader of archives knows what pixels' ranges and the order of axes mean.
        with tempfile.TemporaryDirectory() as folder:
            archive = Path(folder, "images.npz")
            np.savez(archive, **({"x": data} if y is None else {"x": data, "y": y}))
            rows = dataset(session, archive, options)
    else:
        rows = _table(framed(data))
    if edges is None:
        return rows
    plugin = java("dev.dkm.graph.GraphPlugin")
    if isinstance(edges, str | os.PathLike):
        raise ValueError("edges is a path; give a frame or an array of pairs of ids.")
    return plugin.link(rows.table(), _table(framed(edges)), options)


def framed(data: Any) -> pd.DataFrame:
    """An array's columns are x1, x2 and so on, as on the command line."""
    if isinstance(data, pd.DataFrame):
        return data
    array = np.asarray(data)
    if array.ndim != 2:
        raise ValueError(f"The data has the shape {array.shape}; give it rows and columns.")
    return pd.DataFrame(array, columns=[f"x{j + 1}" for j in range(array.shape[1])])


def frame(table: Any) -> pd.DataFrame:
    bulk = java("dev.dkm.cli.python.Bulk")
    return pd.DataFrame(
        {
            str(column.name()): json.loads(str(bulk.texts(column)))
            if (numbers := bulk.numbers(column)) is None
            else np.array(numbers)
            for column in table.columns()
        }
    )


def array(matrix: Any) -> Floats:
    return np.array(matrix.toArray()).reshape(matrix.rows(), matrix.columns())


def _table(rows: pd.DataFrame) -> Any:
    columns = [_column(str(name), cells) for name, cells in rows.items()]
    categories = [str(name) for name, cells in rows.items() if cells.dtype == "category"]
    return java("dev.dkm.cli.python.Bulk").table(columns, categories)


def _column(name: str, given: "pd.Series[Any]") -> Any:
    bulk = java("dev.dkm.cli.python.Bulk")
    cells = given.infer_objects()
    if types.is_datetime64_any_dtype(cells):
        zone = "" if cells.dt.tz is None else getattr(cells.dt.tz, "key", "UTC")
        micros = cells.to_numpy("datetime64[us]").view(np.int64)
        return bulk.times(name, _primitive(micros), zone)
    if types.is_timedelta64_dtype(cells):
        cells = cells.dt.total_seconds()
    # Larger whole numbers are ids, whose last digits a float would lose.
    if types.is_float_dtype(cells) or (types.is_integer_dtype(cells) and not (cells > 2**53).any()):
        numbers = cells.to_numpy(np.float64, na_value=np.nan)
        return java("dev.dkm.api.data.Column").of(name, _primitive(numbers))
    places, values = pd.factorize(cells.map(str, na_action="ignore"))
    declared = cells.dtype == "category"
    return bulk.text(name, _primitive(places.astype(np.int32)), list(values), declared)


def _primitive(values: NDArray[Any]) -> Any:
    kind = {"int32": jpype.JInt, "int64": jpype.JLong, "float64": jpype.JDouble}[values.dtype.name]
    return jpype.JArray(kind)(np.array(values))
