"""Simulated fixes with errors, and streams at irregular times."""

import pickle

import numpy as np
import pandas as pd
import pugmark
import pytest


@pytest.fixture(scope="module")
def noisy():
    fixes = pugmark.simulated_collar(animals=1, hours=400)
    random = np.random.default_rng(1)
    fixes["latitude"] += random.normal(0, 60 / 111_000, len(fixes))
    fixes["longitude"] += random.normal(0, 60 / 100_000, len(fixes))
    return fixes.assign(sd_x=60.0, sd_y=60.0)[random.random(len(fixes)) < 0.9]


def test_noisy_fixes_are_pooled_as_the_command_pools_them(noisy, command, tmp_path):
    noisy.to_csv(tmp_path / "noisy.csv", index=False)
    command("fit", tmp_path / "noisy.csv", "--imputations=8", "--seed=3", "-o", "command.json")
    fit = pugmark.fit_hmm(tmp_path / "noisy.csv", imputations=8, seed=3)
    fit.save(tmp_path / "python.json")
    assert (tmp_path / "python.json").read_text() == (tmp_path / "command.json").read_text()

    fit = pickle.loads(pickle.dumps(fit))
    assert (fit.decode()["state"] == noisy["true_state"].to_numpy()).mean() > 0.85
    assert 0 < fit.parameters()["location_share"][0] < 1
    np.testing.assert_allclose(
        np.sqrt(fit.covariance()[0, 0]), fit.parameters()["standard_error"][0]
    )
    assert fit.tables["budget_intervals"]["share"].sum() == pytest.approx(1)
    bars = fit.chart("tracks").to_dict()["concat"][0]["layer"][0]["data"]["values"]
    assert sum(bar["x_lower"] < bar["x"] < bar["x_upper"] for bar in bars) > 390
    with pytest.raises(pugmark.InputError, match="location error"):
        fit.bootstrap(5)


def test_positions_are_surer_than_their_fixes(noisy):
    located = pugmark.locate_fixes(noisy)
    assert list(located.columns) == ["id", "time", "x", "y", "sd_x", "sd_y"]
    assert len(located) == len(noisy)
    assert 20 < located["sd_x"].median() < 60


def test_rates_are_per_hour():
    random = np.random.default_rng(2)
    hours = np.cumsum(random.exponential(0.5, 3000))
    switches = np.cumsum(random.exponential(5, 1000))
    rows = pd.DataFrame(
        {
            "time": pd.Timestamp("2024-05-01") + pd.to_timedelta(hours, "h"),
            "y": random.normal(4 * (np.searchsorted(switches, hours) % 2)),
        }
    )
    fit = pugmark.fit_hmm(rows, streams={"y": "normal"}, continuous_time=True)
    np.testing.assert_allclose(fit.tables["stays"]["mean_stay"], 5, rtol=0.25)
