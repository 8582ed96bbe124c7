"""The report's own figures, as Altair charts."""

import json
from typing import Any

from ._conditions import InputError
from ._core import FOLDER

# The specifications are made by the code that the page runs, so they are written once.
SPECIFY = """
var figures = figuresOf(JSON.parse(dukpy.report));
var figure = figures.filter(function (one) { return one.table === dukpy.name; })[0];
var choices = (figure && figure.choices) || [null];
var choice = dukpy.choice === null ? choices[0] : dukpy.choice;
JSON.stringify({
  names: figures.map(function (one) { return one.table; }),
  choices: choices,
  specification: figure && choices.indexOf(choice) >= 0 ? figure.draw(choice) : null
});
"""


def chart_of(report: str, name: str, individual: str | None) -> Any:
    """From the JSON that a report's page holds."""
    try:
        import altair
        import dukpy
    except ImportError as error:
        raise ImportError("figures need Altair and dukpy; install pugmark[figures]") from error
    whole = json.loads(report)
    drawn = {name, "track_errors"} if name == "tracks" else {name}
    for own, table in whole["tables"].items():  # of the others, only the presence matters
        table["rows"] = table["rows"] if own in drawn else table["rows"][:1]
    code = (FOLDER / "figures.es5.js").read_text(encoding="utf-8")
    found = json.loads(
        dukpy.evaljs([code, SPECIFY], report=json.dumps(whole), name=name, choice=individual)
    )
    if name not in found["names"]:
        raise InputError(f"`name` is {name!r}; this model has {', '.join(found['names'])}", "name")
    specification = found["specification"]
    if specification is None:
        raise InputError(
            f"`individual` is {individual!r}; give one of {found['choices']}", "individual"
        )
    kinds: dict[str, Any] = {
        "concat": altair.ConcatChart,
        "vconcat": altair.VConcatChart,
        "layer": altair.LayerChart,
    }
    kind = next((own for key, own in kinds.items() if key in specification), altair.Chart)
    return kind.from_dict(specification, validate=False)
