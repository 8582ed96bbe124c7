"""The kinds of data that the package takes, and gives back in kind."""

import importlib.util
import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._columns import Column, Kind, Table, column_of, is_exact, labels
from ._conditions import InputError

Frame = Any
"""A pandas or polars frame, a GeoDataFrame, a NumPy array, or a mapping of names to arrays."""

Data = Any
"""A Frame, or the path of a delimited file, or several."""


class Library(ABC):
    """One library's frames. Its own arrays are what their columns hold."""

    @abstractmethod
    def columns(self, frame: Frame) -> Iterator[tuple[str, Column]]:
        """Those that a model could use."""

    @abstractmethod
    def array(self, column: Column) -> Any: ...

    @abstractmethod
    def take(self, frame: Frame, name: str, rows: NDArray[np.intp]) -> Any:
        """A column's values in some rows, of which -1 is missing."""

    @abstractmethod
    def assemble(self, arrays: dict[str, Any], beside: Frame = None) -> Frame:
        """A frame of its own arrays, after the columns of another."""

    def names(self, frame: Frame) -> list[str]:
        return [str(name) for name in frame.columns]

    def factors(self, frame: Frame) -> list[str]:
        """The columns whose type says that they hold categories, even if those are numbers."""
        return []

    def aligned(self, result: Frame, given: Data) -> Frame:
        """A result with a row for each of those given, labelled as they are."""
        return result

    def frame(self, table: Table) -> Frame:
        return self.assemble({name: self.array(column) for name, column in table.items()})

    def beside(self, frame: Frame, table: Table) -> Frame:
        """The frame with more columns. Any of its own with such a name is kept as NAME_original."""
        arrays = {name: self.array(column) for name, column in table.items()}
        own = self.names(frame)
        for name in [name for name in table if name in own]:
            renamed = f"{name}_original"
            while renamed in own:
                renamed += "_"
            arrays[renamed] = self.take(frame, name, np.arange(len(table[name].values)))
        return self.assemble(arrays, frame)


class Pandas(Library):
    def series(self, frame: Frame) -> list[tuple[str, Any]]:
        """Positions from any geometry, then the columns, then the index if it says something."""
        found = [
            (str(name), values) for name, values in frame.items() if values.dtype != "geometry"
        ]
        for level, name in enumerate(frame.index.names):
            values = frame.index.get_level_values(level)
            name = "time" if name is None and values.dtype.kind == "M" else name
            if name is not None and name not in frame.columns:
                found.append((str(name), values))
        if getattr(frame, "active_geometry_name", None) is None:
            return found
        places = positions_of(frame.geometry)
        return [*places.items(), *(one for one in found if one[0].lower() not in places)]

    def columns(self, frame: Frame) -> Iterator[tuple[str, Column]]:
        import pandas

        for name, values in self.series(frame):
            kind = values.dtype.kind
            if kind == "M":
                yield name, column_of(pandas.DatetimeIndex(values).values)  # in UTC
            elif kind in "biufm" and isinstance(values.dtype, np.dtype):
                yield name, column_of(values.to_numpy())
            elif kind in "biuf" and is_exact(values.dropna().to_numpy()):
                yield name, column_of(values.to_numpy(np.float64, na_value=np.nan))
            else:
                try:
                    yield name, labels(*pandas.factorize(values))
                except TypeError:  # lists and the like
                    continue

    def factors(self, frame: Frame) -> list[str]:
        return [str(name) for name, own in frame.dtypes.items() if own == "category"]

    def aligned(self, result: Frame, given: Data) -> Frame:
        return result if paths_of(given) else result.set_axis(given.index)

    def array(self, column: Column) -> Any:
        import pandas

        if column.kind == Kind.WHOLES:
            return pandas.arrays.IntegerArray(column.values.copy(), column.missing)
        if column.kind == Kind.TIMES:
            return pandas.DatetimeIndex(column.array(), tz="UTC").array
        return column.array()

    def take(self, frame: Frame, name: str, rows: NDArray[np.intp]) -> Any:
        import pandas

        values = frame[name] if name in frame.columns else dict(self.series(frame))[name]
        return pandas.Series(values.array.take(rows, allow_fill=True)).array

    def assemble(self, arrays: dict[str, Any], beside: Frame = None) -> Frame:
        import pandas

        if beside is None:
            return pandas.DataFrame(arrays, copy=False)
        frame = beside.copy(deep=False)
        for name, values in arrays.items():
            frame[name] = values
        return frame


def positions_of(points: Any) -> dict[str, Any]:
    """Points with a coordinate system become degrees, so that steps are in metres."""
    present = ~(points.isna() | points.is_empty)
    if (points.geom_type[present] != "Point").any():
        raise InputError("the geometry is not all points; give one point for each fix", "data")
    if points.crs is None:
        return {"x": points.x, "y": points.y}
    points = points.to_crs(4326)
    return {"longitude": points.x, "latitude": points.y}


class Polars(Library):
    def columns(self, frame: Frame) -> Iterator[tuple[str, Column]]:
        import polars

        for values in frame:
            own = values.dtype
            if own in (polars.Datetime, polars.Date, polars.Duration):
                yield values.name, column_of(values.to_numpy())
            elif own == polars.Boolean or (
                own.is_numeric() and is_exact(values.drop_nulls().to_numpy())
            ):
                yield values.name, column_of(values.cast(polars.Float64).to_numpy())
            elif not own.is_nested() and own not in (polars.Object, polars.Binary):
                text = values.cast(polars.String)
                levels = text.drop_nulls().unique()
                codes = text.cast(polars.Enum(levels)).to_physical().cast(polars.Int32)
                yield values.name, labels(codes.fill_null(-1).to_numpy(), levels)

    def factors(self, frame: Frame) -> list[str]:
        import polars

        return [
            name for name, own in frame.schema.items() if own in (polars.Categorical, polars.Enum)
        ]

    def array(self, column: Column) -> Any:
        import polars

        if column.kind == Kind.LABELS:
            levels = polars.Series([None, *column.levels], dtype=polars.String)
            return levels.gather(np.maximum(column.values, 0))
        values = polars.Series(column.array(), nan_to_null=True)
        if column.kind == Kind.TIMES:
            return values.dt.replace_time_zone("UTC")
        return values.cast(polars.Int32) if column.kind == Kind.WHOLES else values

    def take(self, frame: Frame, name: str, rows: NDArray[np.intp]) -> Any:
        import polars

        return frame[name].gather(polars.Series(rows).replace(-1, None))

    def assemble(self, arrays: dict[str, Any], beside: Frame = None) -> Frame:
        import polars

        frame = polars.DataFrame(arrays)
        return frame if beside is None else beside.with_columns(frame)


class NumPy(Library):
    """Structured arrays. A plain array's columns are column_1, column_2 and so on."""

    def arrays(self, frame: Frame) -> dict[str, Any]:
        if isinstance(frame, Mapping):
            arrays = {str(name): np.asanyarray(values) for name, values in frame.items()}
        elif frame.dtype.names:
            arrays = {name: frame[name] for name in frame.dtype.names}
        else:
            arrays = {f"column_{k}": own for k, own in enumerate(np.ma.atleast_2d(frame.T), 1)}
        if any(values.ndim != 1 for values in arrays.values()):
            raise InputError("`data` has a column that is not one-dimensional; flatten it", "data")
        return arrays

    def names(self, frame: Frame) -> list[str]:
        return list(self.arrays(frame))

    def columns(self, frame: Frame) -> Iterator[tuple[str, Column]]:
        return ((name, column_of(values)) for name, values in self.arrays(frame).items())

    def array(self, column: Column) -> Any:
        return column.array()

    def take(self, frame: Frame, name: str, rows: NDArray[np.intp]) -> Any:
        values = self.arrays(frame)[name][rows]
        if (rows < 0).any() or np.ma.is_masked(values):
            return column_of(np.ma.masked_where(rows < 0, values)).array()
        return np.asarray(values)

    def assemble(self, arrays: dict[str, Any], beside: Frame = None) -> Frame:
        if beside is not None:
            rows = np.arange(len(next(iter(arrays.values()))))
            arrays = {name: self.take(beside, name, rows) for name in self.names(beside)} | arrays
        return np.rec.fromarrays(list(arrays.values()), names=list(arrays))  # type: ignore[call-overload, unused-ignore]


def paths_of(data: Data) -> list[str]:
    """Empty unless the data is files."""
    items = data if isinstance(data, list | tuple) else [data]
    if not all(isinstance(one, str | os.PathLike) for one in items):
        return []
    return [os.path.abspath(os.path.expanduser(one)) for one in items]


def library_of(data: Data) -> Library:
    """For files, or for no data, the first that is installed."""
    libraries: dict[str, type[Library]] = {"pandas": Pandas, "polars": Polars}
    if data is None or paths_of(data):
        return next(
            (own for name, own in libraries.items() if importlib.util.find_spec(name)), NumPy
        )()
    for name, own in libraries.items():
        if name in sys.modules and isinstance(data, sys.modules[name].DataFrame):
            return own()
    if isinstance(data, np.ndarray | Mapping):
        return NumPy()
    raise InputError(
        f"`data` is of type {type(data).__name__}; give a data frame, an array or a file's path",
        "data",
    )


def table_of(frame: Frame) -> Table:
    table: Table = {}
    for name, column in library_of(frame).columns(frame):
        if table.setdefault(name, column) is not column:
            raise InputError(f"there is more than one column '{name}'; rename all but one", "data")
    return table
