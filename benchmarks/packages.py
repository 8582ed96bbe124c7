"""See packages.sh."""

import re
import statistics
import sys
import timeit
import warnings
from collections.abc import Callable
from pathlib import Path

import pugmark


def seconds(label: str, runs: int, work: Callable[[], object]) -> None:
    print(f"Python, {label}: {statistics.median(timeit.repeat(work, number=1, repeat=runs)):.3g} s")


def kilobytes(name: str) -> int:
    return int(re.findall(name + r":\s*(\d+)", Path("/proc/self/status").read_text())[0])


warnings.simplefilter("ignore", pugmark.PugmarkWarning)
million = pugmark.simulated_collar(100, 10000)
Path("/proc/self/clear_refs").write_text("5")  # starts the peak again
before = kilobytes("VmRSS")
seconds("a million rows", 1, lambda: pugmark.fit_hmm(million, transition="sinusoidal(hour)"))
print("Python, their further memory:", kilobytes("VmHWM") - before, "kB")

terms = "sinusoidal(hour) + comments"
seconds("buffalo", 3, lambda: pugmark.fit_hmm(sys.argv[1], 3, terms, max_speed=3, zeros="missing"))
small = pugmark.simulated_collar(1, 200)
fit = pugmark.fit_hmm(small)
seconds("fit of 200 rows", 21, lambda: pugmark.fit_hmm(small))
seconds("decode of 200 rows", 21, fit.decode)
