"""A fitted model."""

import html
import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from ._bootstrap import Bootstrap
from ._columns import Table, column_of
from ._conditions import InputError, Note
from ._core import FOLDER, Reply, call
from ._figures import chart_of
from ._frames import Data, Frame, library_of, paths_of
from ._options import DataOptions, listed
from ._preparing import call_on, frame_of

Path = str | os.PathLike[str]


class LikelihoodRatio(NamedTuple):
    """A test. Its statistic is twice the gain in log-likelihood."""

    statistic: float
    degrees_of_freedom: float
    p_value: float


class Fit:
    """A model from `fit_hmm`, `select_hmm` or `read_hmm`. It survives pickling.

    Methods that take `data` use the fit's own unless they are given other. New data is prepared as
    the fit's was, and is refused if the model cannot describe it, unless `force` is true. Results
    are frames of the data's kind, in which states count from 1.

    >>> from pugmark import fit_hmm, simulated_collar
    >>> fit = fit_hmm(simulated_collar(), transition="sinusoidal(hour)")
    >>> fit.states, fit.free_parameters, fit.streams
    (2, 15.0, ['step', 'angle'])
    >>> decoded = fit.decode()
    >>> bool((decoded["state"] == decoded["true_state"]).mean() > 0.9)
    True
    >>> len(fit.forecast(steps=6)), len(fit.simulate(tracks=2, rows=100))
    (18, 200)
    """

    def __init__(self, reply: Reply, data: Data, encoding: object = None) -> None:
        about = reply.row("about")
        self.states: int = about["states"]
        self.groups: int = about["groups"]
        self.log_likelihood: float = about["log_likelihood"]
        self.free_parameters: float = about["free_parameters"]
        self.observed_rows: int = about["observed_rows"]
        self.aic: float = about["aic"]
        self.bic: float = about["bic"]
        self.status: str = about["status"]
        self.description: str = about["description"]
        self.streams: list[str] = reply.tables["streams"]["stream"].array().tolist()
        self.notes: list[Note] = reply.notes
        self.data: Data = paths_of(data) or data
        self._reply = reply
        self._model = reply.text("model")
        self._encoding = encoding

    def __repr__(self) -> str:
        return f"<Fit: {self.description}; log-likelihood {self.log_likelihood:.3f}>"

    def _repr_html_(self) -> str:
        facts = "\n".join(note.text for note in self.notes if note.severity != "warning")
        return (
            f"<pre>{html.escape(self.summary())}</pre>"
            f"<details><summary>What was done to the data</summary><pre>{html.escape(facts)}</pre></details>"
        )

    def _call(self, name: str, data: Data, options: Mapping[str, object], **tables: Table) -> Reply:
        own = {"model": self._model, "own": data is None}
        return call_on(name, self._given(data), {**options, **own}, **tables)

    def _given(self, data: Data) -> Data:
        return self.data if data is None else data

    def _frame(self, table: Table, data: Data = None) -> Frame:
        return library_of(self._given(data)).frame(table)

    def summary(self) -> str:
        """The text that the command prints."""
        warnings = "".join(f"- {note.text}\n" for note in self.notes if note.severity == "warning")
        return self._reply.text("summary") + (f"\nNeeds attention:\n{warnings}" if warnings else "")

    @property
    def tables(self) -> dict[str, Frame]:
        """Those of the summary that apply.

        They are "states", "individuals", "transitions" and "smooths"; in continuous time "rates"
        and "stays"; and with imputations "budget_intervals".
        """
        names = {"states", "individuals", "transitions", "smooths"}
        names |= {"rates", "stays", "budget_intervals"}
        return {name: self._frame(own) for name, own in self._reply.tables.items() if name in names}

    def parameters(self, level: float = 0.95, *, smooths: bool = False) -> Frame:
        """A row for each, with its standard error and interval, or a `note` that says why not.

        They are on their natural scales, and transition coefficients are logits against staying.
        `smooths` adds the coefficients of splines, and each level's random intercept.
        """
        if level == 0.95 and not smooths:
            return self._frame(self._reply.tables["terms"])
        return self._frame(
            self._call("intervals", None, {"level": level, "smooths": smooths}).tables["table"]
        )

    def covariance(self) -> NDArray[np.float64]:
        """Of `parameters()`: 0 for those that are fixed, NaN for others without a standard error."""
        tables = self._call("intervals", None, {"covariance": True}).tables
        return tables["covariance"]["entry"].values.reshape(len(tables["table"]["term"].values), -1)

    def decode(
        self,
        data: Data = None,
        *,
        local: bool = False,
        force: bool = False,
        **options: Unpack[DataOptions],
    ) -> Frame:
        """The data with `state`, any `state_name` and each state's probability in each of its rows.

        Fixes also get their `track`, `step` and `angle`. A row that preparation dropped has no
        state. With `local` it is the row's most probable state, not that on the most probable path.
        """
        states = self._call("decode", data, {**options, "local": local, "force": force}).tables[
            "table"
        ]
        given = frame_of(self._given(data), {"encoding": self._encoding, **options})
        return library_of(given).beside(given, states)

    def residuals(
        self,
        data: Data = None,
        *,
        within_state: bool = False,
        seed: int = 1,
        force: bool = False,
        **options: Unpack[DataOptions],
    ) -> Frame:
        """Each stream's pseudo-residuals, which are standard normal under a true model.

        They have a row for each of the data's. They are given the earlier rows, or `within_state`,
        given the `state` on a path that is drawn from the posterior.
        """
        own = {"within_state": within_state, "seed": seed, "force": force}
        table = self._call("residuals", data, {**options, **own}).tables["table"]
        return library_of(self._given(data)).aligned(self._frame(table, data), self._given(data))

    def forecast(
        self,
        data: Data = None,
        *,
        steps: int = 24,
        quantiles: Sequence[float] = (0.025, 0.5, 0.975),
        force: bool = False,
        **options: Unpack[DataOptions],
    ) -> Frame:
        """Each individual's next rows: the states' probabilities, and the streams' means and quantiles.

        Rows after an individual's last observed one give the covariates to come. Beyond them time
        moves on, and other covariates stay as they were.
        """
        own = {"steps": steps, "quantiles": quantiles, "force": force}
        return self._frame(self._call("forecast", data, {**options, **own}).tables["table"], data)

    def simulate(
        self,
        data: Data = None,
        *,
        seed: int = 1,
        tracks: int | None = None,
        rows: int | None = None,
        positions: bool = False,
        gps_error: float = 0,
        collar: tuple[float, float] | None = None,
        **options: Unpack[DataOptions],
    ) -> Frame:
        """Simulates on the regular rows and covariates of some data, or makes new individuals.

        Args:
            tracks: How many new individuals; the model may then have no covariates but time and
                random intercepts.
            rows: The rows of each; 1,000 unless given.
            positions: Adds `x` and `y`.
            gps_error: The standard deviation of each coordinate, which steps and turns then show.
            collar: A longitude and latitude around which to give timed fixes, in place of steps.
        """
        own = {
            "seed": seed,
            "tracks": tracks,
            "rows": rows,
            "positions": positions,
            "gps_error": gps_error,
            "collar": collar,
        }
        if data is None and (tracks, rows, collar) != (None, None, None):
            reply = call("simulate", {**options, **own, "model": self._model})
        else:
            reply = self._call("simulate", data, {**options, **own})
        return self._frame(reply.tables["table"], data)

    def curves(
        self, at: Mapping[str, float | Sequence[float]] | None = None, level: float = 0.95
    ) -> dict[str, Frame]:
        """Those that apply of "transition_curves", "state_curves" and "effect_curves".

        They span the data, or are `at` the given values of some numeric covariates. They are
        averages over any cycle, with other covariates at typical values. Round a cycle, the states'
        curve keeps the cycle's own steps.
        """
        grids = {name: column_of(listed(values)) for name, values in (at or {}).items()}
        tables = self._call("curves", None, {"level": level}, at=grids).tables
        return {name: self._frame(own) for name, own in tables.items() if name.endswith("_curves")}

    def predictive_check(
        self,
        stream: str | None = None,
        data: Data = None,
        *,
        log: bool = False,
        max_lag: int = 48,
        replicates: int = 100,
        seed: int = 1,
        force: bool = False,
        **options: Unpack[DataOptions],
    ) -> dict[str, Frame]:
        """A stream's mean by hour and autocorrelation, or those of its `log`, against simulations.

        "points" has the `observed` value at each hour or lag, what the `model` expects, and the band
        of 95% of the simulations. "curves" has each whole curve's distance from them, and its p-value.
        """
        own = {
            "stream": stream,
            "log": log,
            "max_lag": max_lag,
            "replicates": replicates,
            "seed": seed,
            "force": force,
        }
        tables = self._call("check", data, {**options, **own}).tables
        return {name: self._frame(tables[name], data) for name in ("points", "curves")}

    def test_against(
        self, smaller: "Fit", *, replicates: int | None = None, seed: int = 1
    ) -> LikelihoodRatio:
        """Tests a nested fit of the same data against this one, by chi-squared.

        With `replicates` the p-value comes from simulations, as it must where the fits differ in
        their numbers of states or groups.
        """
        own = {"smaller": smaller._model, "replicates": replicates, "seed": seed}
        return LikelihoodRatio(**self._call("compare", None, own).row("table"))

    def test_separate_fits(self, by: str | None = None) -> tuple[LikelihoodRatio, Frame]:
        """Tests this model against one for each individual, or for each value of the column `by`.

        Returns the test, and a row for each of the separate fits.
        """
        reply = self._call("separately", None, {"by": by})
        return LikelihoodRatio(**reply.row("test")), self._frame(reply.tables["fits"])

    def bootstrap(
        self, replicates: int = 200, *, first: int = 1, seed: int = 1, threads: int | None = None
    ) -> Bootstrap:
        """Refits the model to data that is simulated with the real tracks, covariates and gaps.

        Each replicate is seeded by its number, from `first`, so workers can share a study.

        >>> from pugmark import Bootstrap, fit_hmm, simulated_collar
        >>> fit = fit_hmm(simulated_collar(), transition="sinusoidal(hour)")
        >>> jobs = [fit.bootstrap(10, first=first) for first in (1, 11)]
        >>> Bootstrap.join(jobs).draws.equals(fit.bootstrap(20).draws)
        True
        """
        own = {"replicates": replicates, "first": first, "seed": seed, "threads": threads}
        draws = self._call("bootstrap", None, own).tables["table"]
        return Bootstrap(seed, self._model, draws, library_of(self.data))

    def _report(self, data: Data, options: Mapping[str, object]) -> Reply:
        tables = self._reply.tables if data is None else {}
        caveat = self._reply.text("caveat") if "caveat" in tables else None
        selection = {name: own for name, own in tables.items() if name == "selection"}
        return self._call("report", data, {**options, "caveat": caveat}, **selection)

    def _output(self, path: Path, data: Data = None) -> str:
        (full,) = paths_of(path)
        if os.path.realpath(full) in map(os.path.realpath, paths_of(self.data) + paths_of(data)):
            raise InputError("`path` is the data's own file; write to another", "path")
        return full

    def write_report(
        self, path: Path, data: Data = None, *, force: bool = False, **options: Unpack[DataOptions]
    ) -> None:
        """Writes one HTML page that works offline, with the states, tracks, curves and checks."""
        own = {"path": self._output(path, data), "shell": FOLDER / "shell.html", "force": force}
        self._report(data, {**options, **own})

    def report_tables(
        self, data: Data = None, *, force: bool = False, **options: Unpack[DataOptions]
    ) -> dict[str, Frame]:
        """The numbers behind the report's figures. "contents" says which of them are thinned."""
        tables = self._report(data, {**options, "force": force}).tables
        names = [*tables["contents"]["table"].array(), "contents"]
        return {name: self._frame(tables[name], data) for name in names}

    def chart(
        self,
        name: str = "densities",
        data: Data = None,
        *,
        individual: object = None,
        force: bool = False,
        **options: Unpack[DataOptions],
    ) -> Any:
        """One of the report's figures, as an Altair chart. It needs pugmark[figures].

        Args:
            name: "densities", "tracks", "series", "time_budgets", "dwell_times", "box_plots",
                "state_curves", "transition_curves", "effect_curves", "mean_by_hour",
                "autocorrelation", "residual_quantiles", "residual_autocorrelation" or "selection".
            individual: Whose "series"; the first's unless given.

        >>> from pugmark import fit_hmm, simulated_collar
        >>> fit = fit_hmm(simulated_collar(), transition="sinusoidal(hour)")
        >>> type(fit.chart("state_curves")).__name__
        'ConcatChart'
        """
        report = self._report(data, {**options, "json": True, "force": force}).text("json")
        return chart_of(report, name, None if individual is None else str(individual))

    def save(self, path: Path) -> None:
        """Writes the model file that the command and R also read, whole or not at all."""
        call("write_model", {"model": self._model, "path": self._output(path)})
