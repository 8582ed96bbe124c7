"""Times hmmlearn and depmixS4 beside pugmark, checks that they agree, and prints the tables."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import hmmlearn
import numpy as np
from hmmlearn.hmm import GaussianHMM

Json = dict[str, Any]


def median_seconds(runs: int, work: Callable[[], object]) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def agree(what: str, theirs: float, ours: float, tolerance: float = 1e-6) -> None:
    if not abs(theirs - ours) < tolerance:
        sys.exit(f"{what} differs: {theirs} against pugmark's {ours}")


def gaussian_hmm(model: Json, iterations: int) -> GaussianHMM:
    n = len(model["initial"])
    hmm = GaussianHMM(
        n, implementation="scaling", init_params="", n_iter=iterations, tol=-np.inf, covars_prior=0
    )
    odds = np.exp(model["logits"]).reshape(n, n)
    emission = np.reshape(model["emission"], (n, 2))
    hmm.startprob_ = np.array(model["initial"])
    hmm.transmat_ = odds / odds.sum(axis=1, keepdims=True)
    hmm.means_, hmm.covars_ = emission[:, :1], emission[:, 1:] ** 2
    return hmm


def compare_passes(ours: Json, x: np.ndarray) -> None:
    hmm = gaussian_hmm(ours["model"], 1)
    agree("hmmlearn's log-likelihood", hmm.score(x), ours["log_likelihood"])
    agree("hmmlearn's path", np.abs(hmm.decode(x)[1] - ours["path"]).sum(), 0)
    agree("hmmlearn's log-likelihood", hmm.score(x), ours["scouted"], 0.01)
    after_em = gaussian_hmm(ours["model"], 1).fit(x).score(x)
    agree("hmmlearn's EM iteration", after_em, ours["after_em"])
    em = median_seconds(9, lambda: gaussian_hmm(ours["model"], 50).fit(x)) / 50
    score = median_seconds(201, lambda: hmm.score(x))
    decode = median_seconds(201, lambda: hmm.decode(x))
    seconds = ours["seconds"]
    for work, key, other in [
        ("EM iteration", "em", em),
        ("gradient", "gradient", em),
        ("scouting pass, per start", "scouting", em),
        ("online filter", "filter", score),
        ("log-likelihood", "likelihood", score),
        ("log-likelihood, with preparation", "likelihood_unprepared", score),
        ("Viterbi", "viterbi", decode),
        ("Viterbi, with preparation", "viterbi_unprepared", decode),
    ]:
        print(
            f"| {work} | {ours['states']} | {other / len(x) * 1e9:.1f} "
            f"| {seconds[key] / len(x) * 1e9:.1f} | {other / seconds[key]:.1f}x |"
        )


def depmix_values(model: Json) -> np.ndarray:
    """depmixS4 takes the first state, not the diagonal, as the reference of every row."""
    logits = np.reshape(model["logits"], (3, 3, 3))  # from, to, term
    rebased = (logits - logits[:, :1]).transpose(0, 2, 1)
    return np.concatenate([model["initial"], rebased.ravel(), model["emission"]])


def compare_fits(ours: Json) -> None:
    log_step = np.log(np.array(ours["step"], dtype=float))
    # depmixS4 drives the transition into a row by the covariates of the row before.
    phase = 2 * np.pi / 24 * np.roll(ours["hour"], -1)
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(
            f"{folder}/data.csv",
            np.column_stack([log_step, np.cos(phase), np.sin(phase)]),
            delimiter=",",
            header="log_step,cos,sin",
            comments="",
        )
        for name in ("start", "fitted"):
            np.savetxt(f"{folder}/{name}.txt", depmix_values(ours[name]))
        rscript = Path(sys.executable).with_name("Rscript")
        *numbers, version = subprocess.check_output(
            [rscript, Path(__file__).with_name("depmix.R"), folder], text=True
        ).split()
    at_ours, own, seconds = map(float, numbers)
    jacobian = np.nansum(log_step)
    agree("depmixS4's log-likelihood", at_ours - jacobian, ours["log_likelihood"])
    if ours["log_likelihood"] < own - jacobian - 1e-6:
        sys.exit("pugmark's fit is worse than depmixS4's")
    print(
        "\n| fit of panther 1, sinusoidal | log-likelihood | seconds | speed |\n|---|---|---|---|"
    )
    print(f"| depmixS4 {version}, 3 states, one start | {own - jacobian:.3f} | {seconds:.1f} | |")
    print(
        f"| pugmark, the same start | {ours['log_likelihood']:.3f} | {ours['seconds']:.4f} "
        f"| {seconds / ours['seconds']:,.0f}x |"
    )


def main() -> None:
    ours = json.loads(subprocess.check_output(sys.argv[1:]))
    x = np.array(ours["log_step"])[:, None]
    print(
        f"| ns per row | states | hmmlearn {hmmlearn.__version__} | pugmark | speed |\n|---|---|---|---|---|"
    )
    for passes in ours["passes"]:
        compare_passes(passes, x)
    compare_fits(ours["fit"])


main()
