import io
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import dkm
import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]
BRIEF = {"steps": 10, "folds": 2}


def wave(rows):
    x = np.round(np.random.default_rng(rows).uniform(-2, 2, rows), 3)
    return pd.DataFrame({"x": x, "y": np.round(np.sin(2 * x), 3)})


def command(*arguments):
    run = [sys.executable, "-m", "dkm", *map(str, arguments)]
    return subprocess.check_output(run, text=True, env=os.environ | {"DKM_ARCHIVE": "off"})


def test_the_command_line_shares_its_files(tmp_path):
    wave(50).to_csv(tmp_path / "wave.csv", index=False)
    command(
        "train",
        tmp_path / "wave.csv",
        "--target=y",
        "--steps=10",
        "--folds=2",
        "-o",
        tmp_path / "a.dkm",
    )
    ours = dkm.train(wave(50), "y", **BRIEF)
    ours.save(tmp_path / "b.dkm")
    theirs = pd.read_csv(io.StringIO(command("predict", tmp_path / "b.dkm", tmp_path / "wave.csv")))
    made = dkm.load(tmp_path / "a.dkm").predict(wave(50))
    pd.testing.assert_frame_equal(made, ours.predict(tmp_path / "wave.csv"))
    pd.testing.assert_frame_equal(made, theirs[made.columns])
    arithmetic = [
        re.search("arithmetic.*", command("info", tmp_path / name))[0]
        for name in ("a.dkm", "b.dkm")
    ]
    assert arithmetic[0] == arithmetic[1]


def test_the_manual_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for code in re.findall("```python(.*?)```", (ROOT / "docs/python.md").read_text(), re.S):
        exec(code, names)
    assert names["bounds"].shape == (len(names["X_test"]), 2)
    assert abs(names["next_runs"]["heat"][0] - 60) < 5
    assert list(names["future"]["month"]) == list(pd.date_range("2025-01", periods=3, freq="MS"))


def test_linked_rows():
    nodes = wave(200).assign(id=range(200), y=lambda own: np.roll(own.x, 1) + np.roll(own.x, -1))
    edges = np.c_[np.arange(200), np.roll(np.arange(200), 1)]
    model = dkm.train(nodes.assign(y=nodes.y[:150]), "y", edges=edges, model="graph", folds=1)
    assert model.evaluate(nodes.assign(y=nodes.y[150:]), edges=edges)["rmse"] < 0.3
    with pytest.raises(ValueError, match="edges="):
        model.predict(nodes)


def test_a_plugins_jar_loads():
    (jar,) = (ROOT / "dkm-examples/example-plugin/target").glob("*[0-9T].jar")
    with pytest.raises(ValueError, match="trees"):
        dkm.train(wave(60), "y", model="trees")
    assert dkm.train(wave(60), "y", model="trees", plugins=jar).validation["rmse"] < 0.4


def test_progress_shows_and_ctrl_c_stops_only_the_fit():
    script = """
import numpy as np, dkm
x = np.random.default_rng(0).normal(size=(300, 2))
try:
    dkm.DkmRegressor(model="sparse", steps=1_000_000, verbose=True).fit(x, x[:, 0])
except KeyboardInterrupt:
    print(dkm.DkmRegressor(steps=2).fit(x[:20], x[:20, 0]).n_features_in_)
"""
    with subprocess.Popen(
        [sys.executable, "-c", script],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell starts a background job with the signal ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        try:
            assert any(line.startswith("step ") for line in child.stderr)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=60)[0] == "2\n"
        finally:
            child.kill()


def test_without_a_jdk_the_error_says_how_to_get_one(tmp_path):
    run = [sys.executable, "-c", "import dkm; dkm.load('any.dkm')"]
    done = subprocess.run(run, env=os.environ | {"JAVA_HOME": str(tmp_path)}, capture_output=True)
    assert b"conda install -c conda-forge openjdk" in done.stderr


def test_relative_paths_follow_the_working_folder(tmp_path, monkeypatch):
    model = dkm.train(wave(50), "y", **BRIEF)
    monkeypatch.chdir(tmp_path)
    model.save("moved.dkm")
    assert (tmp_path / "moved.dkm").exists()
    wave(30).to_csv("held.csv", index=False)
    assert len(dkm.load("moved.dkm").predict("held.csv")) == 30
    for validation in ("held.csv", 0.2):
        again = dkm.train(wave(50), "y", model="sparse", steps=10, validation=validation)
        again.save("start.dkm")
    assert len(dkm.train(wave(50), "y", init="start.dkm", steps=10).predict(wave(5))) == 5
