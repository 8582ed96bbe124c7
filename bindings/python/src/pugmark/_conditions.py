"""Notes, warnings and errors."""

import inspect
import logging
import os
import warnings
from typing import NamedTuple


class Note(NamedTuple):
    """Something that a user should be told. Its severity is "fact", "hint" or "warning"."""

    kind: str
    severity: str
    text: str


class PugmarkWarning(UserWarning):
    """A reason to distrust a result."""


class PugmarkError(Exception):
    """The base of this package's errors. `argument` names the one that it concerns, if any."""

    def __init__(self, message: str, argument: str | None = None) -> None:
        super().__init__(message)
        self.argument = argument


class InputError(PugmarkError, ValueError):
    """Data or an argument that cannot be used. The message says what to do."""


class FitError(PugmarkError):
    """No sound maximum was found."""


def tell(note: Note) -> None:
    """Logs a fact, or warns at the line that called the package."""
    if note.severity != "warning":
        logging.getLogger("pugmark").info(note.text)
        return
    level = 1
    frame = inspect.currentframe()
    while frame and frame.f_code.co_filename.startswith(os.path.dirname(__file__) + os.sep):
        level, frame = level + 1, frame.f_back
    warnings.warn(note.text, PugmarkWarning, stacklevel=level)
