"""The core's columns, from and to NumPy arrays."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

NO_WHOLE = np.iinfo(np.int32).min
EPOCH = np.datetime64(0, "s")
SECOND = np.timedelta64(1, "s")


class Kind(IntEnum):
    """As in pugmark_core.h."""

    NUMBERS = 0
    TIMES = 1
    WHOLES = 2
    LABELS = 3


@dataclass(frozen=True, eq=False)
class Column:
    kind: Kind
    values: NDArray[Any]
    levels: tuple[str, ...] = ()

    @property
    def missing(self) -> NDArray[np.bool_]:
        return self.values == NO_WHOLE if self.kind >= Kind.WHOLES else np.isnan(self.values)

    def array(self) -> NDArray[Any]:
        """Text is objects, with None where it is missing. Whole numbers with gaps are floats."""
        if self.kind == Kind.LABELS:
            levels = np.array([None, *self.levels], dtype=object)
            return np.asarray(levels[np.maximum(self.values, 0)])
        if self.kind == Kind.TIMES:
            microseconds = np.round(np.nan_to_num(self.values) * 1e6).astype("datetime64[us]")
            return np.where(self.missing, np.datetime64("NaT", "us"), microseconds)
        if self.kind == Kind.WHOLES and self.missing.any():
            return np.where(self.missing, np.nan, self.values)
        return self.values

    def first(self) -> Any:
        return self.array().tolist()[0]


Table = dict[str, Column]


def labels(codes: Any, levels: Iterable[object]) -> Column:
    """From places among the levels that count from 0; a negative one is missing."""
    return Column(Kind.LABELS, np.add(codes, 1, dtype=np.int32), tuple(map(str, levels)))


def is_exact(values: NDArray[Any]) -> bool:
    """False for whole numbers that a float cannot hold, as some ids are."""
    return (
        values.dtype.kind not in "iu"
        or max(-int(values.min(initial=0)), int(values.max(initial=0))) <= 2**53
    )


def column_of(array: Any) -> Column:
    """An array of contiguous doubles is not copied."""
    values = np.asarray(array)
    kind = values.dtype.kind
    if kind in "Mm":
        seconds = (values - EPOCH if kind == "M" else values) / SECOND
        column = Column(Kind.TIMES if kind == "M" else Kind.NUMBERS, seconds)
    elif kind in "biuf" and is_exact(values):
        column = Column(Kind.NUMBERS, np.ascontiguousarray(values, dtype=np.float64))
    else:
        text = values.astype(str)
        if kind == "O":  # only NaN and NaT differ from themselves
            text[np.equal(values, np.array(None)) | np.not_equal(values, values)] = ""
        levels, codes = np.unique(text, return_inverse=True)
        column = labels(codes, levels)
    if not np.ma.is_masked(array):
        return column
    gap = NO_WHOLE if column.kind == Kind.LABELS else np.nan
    return Column(
        column.kind,
        np.where(array.mask, gap, column.values).astype(column.values.dtype),
        column.levels,
    )
