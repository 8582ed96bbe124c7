"""Hidden Markov models for animal movement and behaviour.

>>> import pugmark
>>> fixes = pugmark.simulated_collar()
>>> fit = pugmark.fit_hmm(fixes, states=2, transition="sinusoidal(hour)")
>>> fit.status
'converged'

What was done to the data is logged under "pugmark" and kept in `Fit.notes`. Reasons to distrust a
result are warnings.
"""

from ._bootstrap import Bootstrap
from ._conditions import FitError, InputError, Note, PugmarkError, PugmarkWarning
from ._fit import Fit, LikelihoodRatio
from ._fitting import Selection, fit_hmm, read_hmm, select_hmm, simulated_collar
from ._options import DataOptions, ModelOptions
from ._preparing import dive_states, find_dives, locate_fixes, prepare_steps, read_fixes

__all__ = [
    "Bootstrap",
    "DataOptions",
    "Fit",
    "FitError",
    "InputError",
    "LikelihoodRatio",
    "ModelOptions",
    "Note",
    "PugmarkError",
    "PugmarkWarning",
    "Selection",
    "dive_states",
    "find_dives",
    "fit_hmm",
    "locate_fixes",
    "prepare_steps",
    "read_fixes",
    "read_hmm",
    "select_hmm",
    "simulated_collar",
]
