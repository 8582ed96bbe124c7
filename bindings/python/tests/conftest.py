import os
import subprocess

import pugmark
import pytest


@pytest.fixture(scope="session")
def fixes():
    return pugmark.simulated_collar()


@pytest.fixture(scope="session")
def fit(fixes):
    return pugmark.fit_hmm(fixes, states=2, transition="sinusoidal(hour)")


@pytest.fixture
def command(tmp_path):
    """Runs the command in the test's folder."""
    if "PUGMARK_PROGRAM" not in os.environ:
        pytest.skip("PUGMARK_PROGRAM does not name the command")

    def run(*words):
        program = os.environ["PUGMARK_PROGRAM"]
        subprocess.run([program, *words], cwd=tmp_path, check=True, capture_output=True)

    return run
