"""Every kind of data gives the same model, and comes back in kind."""

import datetime

import geopandas
import numpy as np
import pandas as pd
import polars as pl
import pugmark
import pytest


def as_records(frame):
    return frame.assign(timestamp=frame["timestamp"].dt.tz_localize(None)).to_records(index=False)


def as_points(frame, system=4326):
    points = geopandas.points_from_xy(frame["longitude"], frame["latitude"], crs=4326)
    return geopandas.GeoDataFrame(frame[["id", "timestamp"]], geometry=points).to_crs(system)


KINDS = {
    "polars": pl.from_pandas,
    "records": as_records,
    "points": as_points,
    "points in feet": lambda frame: as_points(frame, 2236),
    "another zone": lambda frame: frame.assign(
        timestamp=frame["timestamp"].dt.tz_convert("Asia/Kolkata")
    ),
    "times as text": lambda frame: frame.astype({"timestamp": str}),
    "times in the index": lambda frame: frame.set_index(["id", "timestamp"]),
    "nullable types": lambda frame: frame.convert_dtypes(),
    "arrow types": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "categories": lambda frame: frame.astype({"id": "category"}),
    "long ids": lambda frame: frame.assign(id=frame["id"].astype("int64") + 2**60),
    "lists": lambda frame: frame.assign(tags=[[1]] * len(frame)),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_gives_the_same_fit_and_comes_back(kind, fixes, fit):
    data = KINDS[kind](fixes)
    own = pugmark.fit_hmm(data, transition="sinusoidal(hour)")
    assert own.log_likelihood == pytest.approx(fit.log_likelihood, abs=1e-4)
    decoded = own.decode()
    assert type(decoded) is type(data)
    assert list(decoded["state"]) == list(fit.decode()["state"])
    assert len(pugmark.prepare_steps(data)) == len(fixes)


def test_results_line_up_with_shuffled_rows_and_leave_them_alone(fixes, fit):
    given = fixes.sample(frac=1, random_state=1).assign(state="mine")
    given.loc[7, "timestamp"] = pd.NaT
    before = given.copy()
    decoded = fit.decode(given)
    pd.testing.assert_frame_equal(given, before)
    in_order = fit.decode(given.sort_index()).drop(columns="track")  # numbered as they come
    pd.testing.assert_frame_equal(decoded.sort_index().drop(columns="track"), in_order)
    assert decoded.index[decoded["state"].isna()].tolist() == [7]
    assert (decoded["state_original"] == "mine").all()
    assert (decoded["state"] == decoded["true_state"]).mean() > 0.9
    assert fit.residuals(given).index.equals(given.index)


def test_a_plain_array_is_numbered_columns():
    values = np.array([1.0, 2.0, np.nan, 6.0])
    for data in (values, values[:, None], np.ma.masked_equal([1, 2, 0, 6], 0)):
        fit = pugmark.fit_hmm(data, states=1, streams={"column_1": "exponential"})
        assert fit.log_likelihood == pytest.approx(-3 * np.log(3) - 3)
        np.testing.assert_array_equal(fit.decode()["column_1"], values)


@pytest.mark.parametrize("convert", [lambda frame: frame, pl.from_pandas, as_records])
def test_steps_carry_the_other_columns_over_a_gap(convert):
    times = pd.to_datetime("2021-03-14 12:00", utc=True) + pd.to_timedelta([0, 1, 2, 4], unit="h")
    frame = pd.DataFrame(
        {
            "timestamp": times,
            "easting": [1000, 1003, 1003, 1009],
            "northing": [2000, 2004, 2016, 2024],
            "sky": ["sun", "sun", "rain", "sun"],
            "sent": ["12:10", "13:10", "14:10", "16:10"],
        }
    )
    steps = pugmark.prepare_steps(convert(frame), interval=datetime.timedelta(hours=1))
    assert list(steps["step"][:2]) == [5, 12]
    assert list(steps["sky"]) == ["sun", "sun", "rain", "rain", "sun"]
    assert list(pd.isna(list(steps["sent"]))) == [False, False, False, True, False]


def test_categories_that_are_numbers_are_levels(fixes):
    data = fixes.assign(year=pd.Categorical(2000 + fixes["id"] ** 2))
    assert "factor(year)" in pugmark.fit_hmm(data, transition="year").description
    assert (
        "factor" not in pugmark.fit_hmm(data.astype({"year": float}), transition="year").description
    )


def test_a_file_is_read_as_the_command_reads_it(fixes, fit, tmp_path):
    path = tmp_path / "collar.csv"
    text = fixes.assign(place="Étang").to_csv(sep=";", decimal=",", index=False)
    path.write_text("A title\n\n" + text, encoding="latin-1")
    own = pugmark.fit_hmm(path, transition="sinusoidal(hour)", encoding="latin1")
    assert own.log_likelihood == pytest.approx(fit.log_likelihood)
    decoded = own.decode()
    assert decoded["longitude"].equals(fixes["longitude"])
    assert decoded["place"][0] == "Étang"
    with pytest.raises(pugmark.InputError, match="data's own file"):
        own.save(path)


def test_dives_are_found_and_their_states_go_back_to_the_record():
    random = np.random.default_rng(1)
    deep = random.random(60) < 0.5
    profiles = [[0] * 5 + [random.gamma(30, 7 if one else 1)] * 6 for one in deep]
    depth = np.concatenate([*profiles, [0] * 5])
    record = pd.DataFrame(
        {"time": pd.date_range("2024-05-01", periods=len(depth), freq="s"), "depth": depth}
    )
    dives = pugmark.fit_hmm(pugmark.find_dives(record), streams="max_depth:gamma").decode()
    assert list(dives["state"] == 2) == list(deep)
    states = pugmark.dive_states(record, dives)["state"].fillna(0)
    assert list(states) == list(np.digitize(depth, [1, 90]))
