"""The command, and the manual."""

import pathlib
import re

import numpy as np
import pandas as pd
import pugmark
from pugmark._core import FOLDER


def test_the_command_gives_the_same_model_file_and_tables(command, tmp_path):
    def read(name):
        return pd.read_csv(tmp_path / name, float_precision="round_trip")

    command(
        "simulate", FOLDER / "demo_model.json", "--tracks=2", "--collar=11,48", "-o", "collar.csv"
    )
    command("fit", tmp_path / "collar.csv", "--transition=sinusoidal(hour)", "-o", "command.json")
    fit = pugmark.fit_hmm(tmp_path / "collar.csv", transition="sinusoidal(hour)")
    fit.save(tmp_path / "python.json")
    assert (tmp_path / "python.json").read_text() == (tmp_path / "command.json").read_text()
    assert (
        pugmark.fit_hmm(read("collar.csv"), 2, "sinusoidal(hour)").log_likelihood
        == fit.log_likelihood
    )
    for job, column in [
        ("decode", "probability_1"),
        ("forecast", "step_q0.5"),
        ("simulate", "step"),
    ]:
        command(job, "command.json", "collar.csv", "-o", "out.csv")
        np.testing.assert_allclose(getattr(fit, job)()[column], read("out.csv")[column], rtol=1e-12)


def test_the_manual_runs(tmp_path, monkeypatch):
    root = pathlib.Path(__file__).parents[3]
    monkeypatch.chdir(tmp_path)
    names = {
        "pugmark": pugmark,
        "fixes": pugmark.simulated_collar().assign(temperature=np.sin(range(1500))),
    }
    for page in ("README.md", "docs/python.md"):
        blocks = re.findall(r"```python\n(.*?)```", (root / page).read_text(), re.DOTALL)
        assert blocks
        for block in blocks:
            exec(block, names)  # noqa: S102
    assert names["fit"].status == "converged"
