"""The result of a parametric bootstrap."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from ._columns import Table
from ._conditions import InputError
from ._core import call
from ._frames import Frame, Library


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """The refits of `Fit.bootstrap`."""

    seed: int
    _model: str = field(repr=False)
    _draws: Table = field(repr=False)
    _library: Library = field(repr=False)

    @property
    def draws(self) -> Frame:
        """A row for each refit that converged: its `replicate`, and a column for each parameter."""
        return self._library.frame(self._draws)

    def parameters(self, level: float = 0.95) -> Frame:
        """As `Fit.parameters`, with percentile intervals."""
        reply = call("percentiles", {"model": self._model, "level": level}, {"draws": self._draws})
        return self._library.frame(reply.tables["table"])

    @staticmethod
    def join(jobs: Iterable["Bootstrap"]) -> "Bootstrap":
        """Joins jobs that differ in their `first`, which gives the numbers of one long run."""
        first, *others = jobs
        if any((job._model, job.seed) != (first._model, first.seed) for job in others):
            raise InputError("the jobs differ in their fit or `seed`; vary only `first`", "seed")
        draws = {
            name: np.concatenate([job._draws[name].values for job in (first, *others)])
            for name in first._draws
        }
        order = np.argsort(draws["replicate"])
        return replace(
            first,
            _draws={
                name: replace(first._draws[name], values=own[order]) for name, own in draws.items()
            },
        )
