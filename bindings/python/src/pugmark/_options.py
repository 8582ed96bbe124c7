"""The keyword arguments that several functions share, and their way to the core."""

import datetime
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypedDict

import numpy as np

from ._columns import Column, Table, column_of, labels
from ._conditions import InputError

Words = str | Sequence[str]
Duration = str | datetime.timedelta
Moment = str | datetime.date


class DataOptions(TypedDict, total=False):
    """How data becomes tracks. The id, time and position are found unless they are named.

    A model remembers how its own data was treated, and treats new data alike unless told otherwise.

    Attributes:
        id: The individual's column or columns, or "none".
        track: The column of trips or deployments, which no step joins, or "none".
        time: The columns of a date and then of any clock, or "none". Times with a zone are taken to
            UTC, and so is a derived `hour`; `solar_hour` is local.
        time_format: As for strptime, for times that are text.
        time_zone: Of times that are text, such as "Europe/Berlin".
        time_unit: Of times that are numbers, such as "ms".
        date_order: For dates that read two ways.
        where: Conditions such as "sex=F" or "age>2". "none" drops a model's own.
        missing_values: Cells that are missing, such as -999.
        encoding: Of a file.
        lon: Longitude's column, with `lat`. Steps are then in metres.
        x: Planar x's column, with `y`.
        interval: Between rows, such as "2h"; inferred unless given.
        tolerance: The share of an interval by which a step's duration may be off (0.25).
        max_gap: A longer gap starts a new track (24 intervals).
        from_: The first date or time to keep.
        to: The last.
        max_speed: Fixes that need more metres per second are dropped.
        keep_outliers: Keeps impossible spikes and jumps, and the fixes that are marked as outliers.
        imputations: How many tracks to draw from behind the fixes, over which results are pooled.
            It is 32 if the fixes have Argos errors or standard deviations, or are too irregular
            for a grid; 0 takes them as exact.
        location_error: The fixes' standard deviation in metres, or its column or two columns.
            "none" ignores the data's own errors.
        interpolate: Joins irregular fixes by straight lines instead.
        goal: A place (x, y), a compass bearing or a column of bearings, for `toward(goal)`.
        zeros: Zero steps get a mass that never rises with a state's mean ("ordered"), get any
            "mass", or are "missing".
        lengths: The streams whose zeros mean no movement.
        fill: Fills a missing covariate from the row before.
        state_names: One for each state.
        units: By column, for the figures' axes.
        threads: One per core unless given. No result depends on it.
    """

    id: Words
    track: Words
    time: Words
    time_format: str
    time_zone: str
    time_unit: str
    date_order: Literal["ymd", "dmy", "mdy"]
    where: Words
    missing_values: str | float | Sequence[str | float]
    encoding: str
    lon: str
    lat: str
    x: str
    y: str
    interval: Duration
    tolerance: float
    max_gap: Duration
    from_: Moment
    to: Moment
    max_speed: float
    keep_outliers: bool
    imputations: int
    location_error: float | Words
    interpolate: bool
    goal: str | float | Sequence[float]
    zeros: Literal["ordered", "mass", "missing"]
    lengths: Words
    fill: bool
    state_names: Sequence[str]
    units: Mapping[str, str]
    threads: int


class ModelOptions(DataOptions, total=False):
    """The rest of a model, and its search. Only a selection takes several values where one will do.

    Attributes:
        streams: Each observed column's family; {"step": "gamma", "angle": "von_mises"} unless
            given. The others are lognormal, weibull, exponential, wrapped_cauchy, normal, student_t,
            beta, inflated_beta, poisson, negative_binomial, bernoulli, binomial(TRIALS), categorical,
            rounded(FAMILY, unit=1), and for columns named as "a,b", multivariate_normal.
        effects: Formulas for the streams' parameters, such as "step:mean ~ habitat".
        continuous_time: The rows keep their own, irregular times. The transitions then have rates
            per hour, and `effects` can read `elapsed` or `log_elapsed`.
        dwell: How long bouts last: "geometric", "poisson" or "negative_binomial".
        groups: How many hidden groups of individuals there are, each with its own transitions.
        initial: "estimated", "stationary", or each state's probability.
        fix: Values to hold, such as {"angle:mean": [math.pi, None]}, in which None is free.
        share: Parameters with one value in all states, such as "step:sd", or in some, as
            {"step:sd": [1, 2]}. States count from 1.
        forbid: Transitions that cannot happen, such as "1:3".
        known: A column with the state's number or name, where it is known.
        starts: How many fits to run; the search decides unless given.
        effort: Scales how long the search goes on.
        seed: Seeds the search, and any imputations.
    """

    streams: Words | Mapping[str, Words]
    effects: Words
    continuous_time: bool
    dwell: Words
    groups: int | Sequence[int]
    initial: str | Sequence[float]
    fix: Words | Mapping[str, float | Sequence[float | None]]
    share: Words | Mapping[str, Sequence[int]]
    forbid: Words
    known: str
    starts: int
    effort: float
    seed: int


def listed(value: object) -> list[object]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def plain(value: object) -> object:
    if isinstance(value, np.timedelta64):
        return f"{value / np.timedelta64(1, 's'):f}s"
    if isinstance(value, datetime.timedelta):
        return f"{value.total_seconds():f}s"
    if isinstance(value, datetime.date):
        return value.isoformat()
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def core_option(name: str, value: object) -> Column:
    if isinstance(value, Mapping):
        if name not in ("streams", "fix", "share", "units"):
            raise InputError(f"`{name}` is a mapping; give text or numbers", name)
        value = [
            key
            + (":" if name == "streams" else "=")
            + ",".join("free" if one is None else str(one) for one in listed(own))
            for key, own in value.items()
        ]
    values = [plain(one) for one in listed(value)]
    if len(values) == 1 and isinstance(values[0], str):  # perhaps a whole model file
        return labels([0], values)
    return column_of(values)


def core_options(options: Mapping[str, object]) -> Table:
    columns = {
        "from" if name == "from_" else name: core_option(name, value)
        for name, value in options.items()
        if value is not None
    }
    return {name: column for name, column in columns.items() if len(column.values) > 0}
