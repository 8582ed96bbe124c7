"""Where fits come from: a search, a selection or a file."""

import html
from collections.abc import Iterable
from typing import Literal, Unpack

from ._conditions import InputError
from ._core import FOLDER, Reply
from ._fit import Fit, Path
from ._frames import Data, Frame, library_of
from ._options import ModelOptions, Words
from ._preparing import call_on


def fit_hmm(
    data: Data, states: int = 2, transition: str = "homogeneous", **options: Unpack[ModelOptions]
) -> Fit:
    """Fits a hidden Markov model, with no starting values.

    States are in order of the first stream's mean, unless constraints name them.

    Args:
        data: Fixes, or a table of streams: a pandas or polars frame, a GeoDataFrame, a NumPy array,
            a mapping of names to arrays, or the path of a delimited file.
        states: How many states.
        transition: A sum of terms: a column of numbers or labels, `factor(x)`, `a:b`,
            `sinusoidal(x, period=24, harmonics=1)`, `quadratic(x)`, `hourly(x)`,
            `block(x, 21-6, 7-20)`, `spline(x, k=10)`, `cyclic(x, period=24, k=10)` or `random(id)`.
            `mixture(TERMS)` has no memory. Fixes have an `hour` and a `solar_hour`.
        **options: The rest of the model, and how to read the data; see `ModelOptions`.

    Raises:
        InputError: If the data or an argument cannot be used.
        FitError: If no sound maximum is found.

    >>> fit = fit_hmm(simulated_collar(), 2, "sinusoidal(hour)", streams={"step": "weibull"})
    >>> fit.description
    '2 states; weibull; transitions: sinusoidal(hour)'
    """
    reply = call_on("fit", data, {**options, "states": states, "transition": transition})
    return Fit(reply, data, options.get("encoding"))


class Selection:
    """The result of `select_hmm`. `best` is the winner, whose report shows the candidates too."""

    def __init__(self, reply: Reply, best: Fit) -> None:
        self.best = best
        self._reply = reply

    def __repr__(self) -> str:
        return self._reply.text("ranking_summary")

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"

    @property
    def ranking(self) -> Frame:
        """A row for each candidate, with its criteria and their differences and weights."""
        return library_of(self.best.data).frame(self._reply.tables["ranking"])

    def candidate(self, row: int) -> Fit:
        """The fit in a row of the ranking, which counts from 0."""
        model = self._reply.tables["models"]["text"].array()[row]
        if model is None:
            raise InputError(f"`row` is {row}, whose model has no sound fit; see its status", "row")
        reply = call_on("read_model", self.best.data, {"model": model, "own": True})
        return Fit(reply, self.best.data, self.best._encoding)


def select_hmm(
    data: Data,
    states: int | Iterable[int] = (2, 3, 4),
    transition: Words = "homogeneous",
    *,
    criterion: Literal["aic", "bic", "icl"] = "bic",
    cross_validate: Literal["track", "time"] | None = None,
    folds: int = 5,
    **options: Unpack[ModelOptions],
) -> Selection:
    """Fits every combination of the values given, and ranks them by a criterion.

    The arguments are those of `fit_hmm`, of which `states`, `transition`, `groups`, `dwell` and each
    of `streams` may have several values. `cross_validate` adds the log-likelihood over `folds`.

    >>> selection = select_hmm(simulated_collar(), [1, 2, 3], ["homogeneous", "sinusoidal(hour)"])
    >>> selection.best.description
    '2 states; gamma + von_mises; transitions: sinusoidal(hour)'
    """
    own = {
        "states": states,
        "transition": transition,
        "criterion": criterion,
        "cross_validate": cross_validate,
        "folds": folds,
    }
    reply = call_on("select", data, {**options, **own})
    return Selection(reply, Fit(reply, data, options.get("encoding")))


def read_hmm(path: Path, data: Data = None) -> Fit:
    """Reads a model file. With the `data` that it was fitted to, it also has intervals and tests."""
    return Fit(call_on("read_model", data, {"path": path, "own": True}), data)


def simulated_collar(animals: int = 3, hours: int = 500, seed: int = 1) -> Frame:
    """Simulated hourly fixes of animals that rest and travel with a daily cycle.

    Its columns are `id`, `timestamp`, `longitude`, `latitude` and `true_state`.
    """
    model = (FOLDER / "demo_model.json").read_text(encoding="utf-8")
    options = {
        "model": model,
        "tracks": animals,
        "rows": hours,
        "seed": seed,
        "collar": (-81.3, 26.2),
    }
    table = call_on("simulate", None, options).tables["table"]
    table["true_state"] = table.pop("state")
    return library_of(None).frame(table)
