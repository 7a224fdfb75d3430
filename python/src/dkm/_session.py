"""Calls into dkm: its options, its messages, its progress and Ctrl-C."""

import gc
import json
import logging
import math
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from dkm._jvm import java, python_errors, with_keywords

FilePath = str | os.PathLike[str]
_T = TypeVar("_T")
_LOG = logging.getLogger("dkm")
_POLL_SECONDS = 0.2


class DkmWarning(UserWarning):
    """Something may make a result less trustworthy."""


@dataclass(frozen=True)
class Session:
    """The plugins and threads that a model runs with."""

    plugins: tuple[str, ...]
    threads: int | None

    @staticmethod
    def of(plugins: FilePath | Iterable[FilePath], n_jobs: int | None) -> "Session":
        """As in scikit-learn, -1 is all processors and -2 all but one."""
        paths = [plugins] if isinstance(plugins, str | os.PathLike) else plugins
        if n_jobs is not None and n_jobs < 0:
            n_jobs = max(1, (os.cpu_count() or 1) + 1 + n_jobs)
        return Session(tuple(str(Path(path).resolve()) for path in paths), n_jobs)

    @property
    def dkm(self) -> Any:
        return _built(self)

    def options(self, keywords: Mapping[str, Any]) -> Any:
        """Java checks the names and the values. None leaves an option open."""
        config = {
            re.sub("_(.)", lambda letter: letter[1].upper(), name): _plain(value)
            for name, value in keywords.items()
            if value is not None
        }
        return java("dev.dkm.cli.python.Bulk").options(
            self.dkm, json.dumps(config), lambda path: str(java_path(str(path)))
        )


def java_path(path: FilePath) -> Any:
    """Absolute, since Java's working folder does not follow os.chdir."""
    return java("java.nio.file.Path").of(str(Path(os.fsdecode(path)).absolute()))


def heard(call: Callable[[Any], _T]) -> _T:
    """The result of a short call, which takes a listener."""
    watch = java("dev.dkm.cli.python.Watch")()
    with python_errors():
        result = call(watch)
    _pass_on(watch, shown=False)
    return result


def watched(call: Callable[[Any], _T], verbose: bool | None) -> _T:
    """The same for a long one, which runs on another thread so that this one hears Ctrl-C."""
    interactive = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    shown = interactive if verbose is None else bool(verbose)
    watch = java("dev.dkm.cli.python.Watch")()
    with python_errors(), _uncollected(), ThreadPoolExecutor(1) as thread:
        try:
            future = thread.submit(_attached, call, watch)
            while not wait([future], _POLL_SECONDS).done:
                _pass_on(watch, shown)
                if shown and (now := watch.latest()):
                    _show(f"step {now.step()}/{now.totalSteps()}, loss {now.loss():.4f}")
        finally:
            watch.stop()
            if shown:
                _show("")
        _pass_on(watch, shown)
        return future.result()


@contextmanager
def _uncollected() -> Iterator[None]:
    """JPype follows each of Java's collections with one of Python's, which would slow a fit."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _attached(call: Callable[[Any], _T], watch: Any) -> _T:
    try:
        return call(watch)
    finally:
        java("java.lang.Thread").detach()


def _pass_on(watch: Any, shown: bool) -> None:
    while (note := watch.notes().poll()) is not None:
        _LOG.info(with_keywords(str(note)))
        if shown:
            _show(with_keywords(str(note)), end="\n")
    while (warning := watch.warnings().poll()) is not None:
        warnings.warn(with_keywords(str(warning)), DkmWarning, stacklevel=4)


def _show(line: str, end: str = "\r") -> None:
    print(line.ljust(40), end=end, file=sys.stderr, flush=True)


@lru_cache(maxsize=8)
def _built(session: Session) -> Any:
    with python_errors():
        builder = java("dev.dkm.core.Dkm").builder()
        for path in session.plugins:
            builder.plugin(java_path(path))
        return (builder if session.threads is None else builder.threads(session.threads)).build()


def _plain(value: Any) -> Any:
    """As JSON can hold it."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Mapping):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return os.fspath(value) if isinstance(value, os.PathLike) else value
