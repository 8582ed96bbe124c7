"""From a user's data to the core's tables, and to steps, positions and dives."""

from collections.abc import Mapping
from typing import Unpack

import numpy as np

from ._columns import Table
from ._core import Reply, call
from ._frames import Data, Frame, library_of, paths_of, table_of
from ._options import DataOptions, Duration, Words


def call_on(name: str, data: Data, options: Mapping[str, object], **tables: Table) -> Reply:
    if paths := paths_of(data):
        return call(name, {**options, "files": paths}, tables)
    if data is None:
        return call(name, options, tables)
    factors = library_of(data).factors(data)
    return call(name, {**options, "factors": factors}, {**tables, "data": table_of(data)})


def frame_of(data: Data, options: Mapping[str, object]) -> Frame:
    """The data as a frame, which is read if it is files."""
    if not paths_of(data):
        return data
    reading = {name: options.get(name) for name in ("encoding", "missing_values")}
    return library_of(data).frame(call_on("read_table", data, reading).tables["table"])


def read_fixes(path: Data, **options: Unpack[DataOptions]) -> Frame:
    """Reads delimited text as tags and spreadsheets write it, from one file or several.

    Columns are numbers where that loses nothing, and otherwise text. The frame is pandas' if that
    is installed, or else polars', or else a structured array.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "tags.csv")
    ...     _ = path.write_text("tag;depth\\n007;1,5\\n008;2,25\\n")
    ...     frame = read_fixes(path)
    >>> list(frame["tag"]), list(frame["depth"])
    (['007', '008'], [1.5, 2.25])
    """
    return library_of(path).frame(call_on("read_table", path, options).tables["table"])


def prepare_steps(data: Data, *, solar: bool = False, **options: Unpack[DataOptions]) -> Frame:
    """Turns fixes into regular steps and turns, as `fit_hmm` does by itself.

    The result has a row for each regular time: `id`, `track`, `time`, `x`, `y`, `step`, `angle`,
    `hour`, with `solar` the `solar_hour`, whether it was `inserted`, and the data's other columns.

    >>> from pugmark import simulated_collar
    >>> len(prepare_steps(simulated_collar(animals=1, hours=48), interval="2h"))
    24
    """
    tables = call_on("prepare", data, {**options, "solar": solar}).tables
    library = library_of(data)
    given = frame_of(data, options)
    arrays = {name: library.array(column) for name, column in tables["table"].items()}
    rows = tables["sources"]["row"].values.astype(np.intp)
    own_rows = np.where(tables["sources"]["inserted"].values == 1, -1, rows)
    for name, source, repeats in zip(
        *(own.array() for own in tables["carried"].values()), strict=True
    ):
        arrays[name] = library.take(given, source, rows if repeats else own_rows)
    return library.assemble(arrays)


def locate_fixes(data: Data, *, seed: int | None = None, **options: Unpack[DataOptions]) -> Frame:
    """Estimates the track behind noisy, irregular fixes, with the errors that the data states.

    The result has `id`, `time`, `x`, `y`, `sd_x` and `sd_y`: at the data's own times, or with an
    `interval`, at regular ones. With degrees, the last two are in metres. The positions move too
    little and too straight for a model of steps, so give `fit_hmm` the fixes themselves.

    >>> from pugmark import simulated_collar
    >>> fixes = simulated_collar(animals=1, hours=48)
    >>> len(locate_fixes(fixes, interval="30min", location_error=20))
    95
    """
    reply = call_on("locate", data, {**options, "seed": seed})
    return library_of(data).frame(reply.tables["table"])


def find_dives(
    data: Data,
    *,
    depth: str | None = None,
    threshold: float | None = None,
    surface: float | None = None,
    min_duration: Duration | None = None,
    events: Words = (),
    **options: Unpack[DataOptions],
) -> Frame:
    """Turns a time-depth record into a row for each dive.

    Args:
        data: A record with times and depths.
        depth: The depth's column, unless its name is a usual one.
        threshold: A dive goes deeper than this; 5 unless given.
        surface: What the sensor reads at the surface; estimated unless given.
        min_duration: Shorter dives are dropped; three samples unless given.
        events: Columns to sum over each dive.

    >>> record = {"time": range(7), "depth": [0, 0, 9, 20, 8, 0, 0]}
    >>> find_dives(record)["max_depth"].tolist()
    [20.0]
    """
    own = {
        "depth": depth,
        "threshold": threshold,
        "surface": surface,
        "min_duration": min_duration,
        "events": events,
    }
    return library_of(data).frame(call_on("dives", data, {**options, **own}).tables["table"])


def dive_states(
    data: Data, dives: Frame, *, depth: str | None = None, **options: Unpack[DataOptions]
) -> Frame:
    """The record with each sample's `dive` and `state`, from the decoded result of `find_dives`."""
    reply = call_on("dive_states", data, {**options, "depth": depth}, dives=table_of(dives))
    return library_of(data).beside(frame_of(data, options), reply.tables["table"])
