"""Calls to the C++ core, through the C interface of pugmark_core.h."""

import contextlib
import ctypes
import functools
import queue
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ._columns import Column, Kind, Table
from ._conditions import FitError, InputError, Note, PugmarkError, tell
from ._options import core_options

FOLDER = Path(__file__).parent / "core"


class CColumn(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("kind", ctypes.c_int32),
        ("size", ctypes.c_int64),
        ("values", ctypes.c_void_p),
        ("level_count", ctypes.c_int64),
        ("levels", ctypes.POINTER(ctypes.c_char_p)),
    )


class CTable(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("column_count", ctypes.c_int64),
        ("columns", ctypes.POINTER(CColumn)),
    )


Arrival = tuple[str, Table] | None  # None once the call has ended
Receiver = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.POINTER(CTable))


@functools.cache
def best_build() -> str:
    """The name of the core's build for this processor."""
    name = ctypes.c_char_p()
    ctypes.CDLL(str(FOLDER / "pugmark_core.so")).pugmark_best_build(ctypes.byref(name))
    return (name.value or b"").decode()


@functools.cache
def entry() -> Any:
    function = ctypes.CDLL(str(FOLDER / f"{best_build()}.so")).pugmark_call
    function.argtypes = (
        ctypes.c_char_p,
        ctypes.c_int64,
        ctypes.POINTER(CTable),
        Receiver,
        ctypes.c_void_p,
    )
    function.restype = None
    return function


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")  # as in the names of files


def view_of(name: str, table: Table) -> CTable:
    """It points into the table's arrays."""
    columns = (CColumn * len(table))()
    for k, (own, column) in enumerate(table.items()):
        levels = (ctypes.c_char_p * len(column.levels))(*map(encoded, column.levels))
        values = column.values
        columns[k] = CColumn(
            encoded(own), column.kind, len(values), values.ctypes.data, len(levels), levels
        )
    return CTable(encoded(name), len(table), columns)


def copy_of(view: CTable) -> Table:
    table = {}
    for column in view.columns[: view.column_count]:
        values = np.empty(column.size, np.int32 if column.kind >= Kind.WHOLES else np.float64)
        ctypes.memmove(values.ctypes.data, column.values, values.nbytes)
        levels = tuple(
            level.decode(errors="replace") for level in column.levels[: column.level_count]
        )
        table[column.name.decode(errors="replace")] = Column(Kind(column.kind), values, levels)
    return table


@dataclass
class Reply:
    tables: dict[str, Table] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)

    def text(self, name: str) -> str:
        return str(self.tables[name]["text"].first())

    def row(self, name: str) -> dict[str, Any]:
        """A table's first."""
        return {own: column.first() for own, column in self.tables[name].items()}


def next_of(arrivals: queue.SimpleQueue[Arrival]) -> Arrival:
    """An endless wait would miss Ctrl-C once polars has installed its own signal handler."""
    while True:
        with contextlib.suppress(queue.Empty):
            return arrivals.get(timeout=0.1)


def call(
    name: str, options: Mapping[str, object], tables: Mapping[str, Table] | None = None
) -> Reply:
    """Runs the core on a thread of its own, without the GIL, so that this one can be interrupted."""
    given = {**(tables or {}), "options": core_options({**options, "language": "python"})}
    function = entry()
    arrivals: queue.SimpleQueue[Arrival] = queue.SimpleQueue()
    stop = threading.Event()

    def receive(_context: int, table: Any) -> int:
        try:
            if table.contents.name != b"progress":
                arrivals.put((table.contents.name.decode(), copy_of(table.contents)))
        except MemoryError:
            stop.set()
        return not stop.is_set()

    views = (CTable * len(given))(*(view_of(*one) for one in given.items()))

    def run(_alive: object) -> None:
        try:
            function(name.encode(), len(views), views, Receiver(receive), None)
        finally:
            arrivals.put(None)

    reply = Reply()
    worker = threading.Thread(target=run, args=(given,))
    worker.start()
    try:
        for own, table in iter(functools.partial(next_of, arrivals), None):
            reply.tables[own] = table
            if own == "note":
                reply.notes.append(Note(**reply.row("note")))
                tell(reply.notes[-1])
    finally:
        stop.set()
        worker.join()
    if "error" in reply.tables:
        error = reply.row("error")
        raised = {"input": InputError, "fit": FitError}.get(error["kind"], PugmarkError)
        raise raised(error["text"], error["argument"])
    if "done" not in reply.tables:
        raise MemoryError
    return reply
