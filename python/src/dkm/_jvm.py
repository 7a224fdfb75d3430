"""Starts Java in this process, and turns its errors into Python's."""

import os
import re
import shlex
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import jpype

_PACKAGE = Path(__file__).parent
_STARTING = threading.Lock()
_REMEDY = (
    "dkm needs a JDK, version 17 or later. Get one with 'conda install -c conda-forge openjdk',"
    " 'apt install default-jdk-headless' or 'brew install openjdk', and put its java on the PATH or"
    " set JAVA_HOME."
)


def java(name: str) -> Any:
    """A Java class."""
    with _STARTING:
        if not jpype.isJVMStarted():
            _start()
    return jpype.JClass(name)


@contextmanager
def python_errors() -> Iterator[None]:
    try:
        yield
    except jpype.JException as error:
        for name, kind in (
            ("dev.dkm.api.InputException", ValueError),
            ("dev.dkm.api.NumericalException", ArithmeticError),
            ("java.io.UncheckedIOException", OSError),
            ("java.lang.OutOfMemoryError", MemoryError),
        ):
            if isinstance(error, java(name)):
                raise kind(with_keywords(str(error.getMessage()))) from None
        raise


def with_keywords(message: str) -> str:
    """With time_column= where the command line has --time-column."""
    return re.sub(r"(?<!\S)--([a-z][a-z-]*)", lambda flag: flag[1].replace("-", "_") + "=", message)


def _start() -> None:
    lines = (_PACKAGE / "bin" / "jvm.options").read_text().splitlines()
    own = os.environ.get("DKM_JAVA_OPTS", "")
    # Java refuses two collectors.
    chosen = re.search(r"\+Use\w*GC", own + os.environ.get("JAVA_TOOL_OPTIONS", ""))
    jpype.startJVM(
        *(line for line in lines if line.startswith("-")),
        *([] if chosen else ["-XX:+UseSerialGC"]),
        "-Xrs",  # Ctrl-C stays Python's.
        *shlex.split(own),
        jvmpath=str(_library()),
        classpath=sorted(map(str, (_PACKAGE / "lib").glob("*.jar"))),
        interrupt=False,
    )


def _library() -> Path:
    """That of the JDK which the dkm command would use."""
    command = shutil.which("java")
    home = os.environ.get("JAVA_HOME") or (command and Path(command).resolve().parents[1])
    try:
        found = Path(home) if home else Path(jpype.getDefaultJVMPath()).parents[2]
        version = re.search(r'JAVA_VERSION="(\d+)', (found / "release").read_text())
    except (OSError, jpype.JVMNotFoundException):
        raise RuntimeError(f"No JDK was found{f' in {home}' if home else ''}. {_REMEDY}") from None
    libraries = [path for path in found.glob("*/server/*jvm.*") if path.suffix != ".a"]
    if not version or int(version[1]) < 17 or not libraries:
        raise RuntimeError(f"The Java in {found} is too old. {_REMEDY}")
    return libraries[0]


# Whoever starts Java first then finds the jars.
jpype.addClassPath(_PACKAGE / "lib" / "*")
