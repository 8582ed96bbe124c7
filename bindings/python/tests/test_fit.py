"""The analysis against closed forms and known truths, and how calls fail and stop."""

import json
import logging
import math
import os
import pickle
import signal
import threading

import numpy as np
import pugmark
import pytest
from distributed import Client, LocalCluster


def test_intervals_and_covariance_have_their_closed_forms():
    y = np.random.default_rng(2).normal(10, 2, 400)
    fit = pugmark.fit_hmm({"y": y}, states=1, streams={"y": "normal"})
    variance = y.var() / len(y)
    np.testing.assert_allclose(fit.covariance(), np.diag([variance, variance / 2]), atol=1e-6)
    mean = fit.parameters(level=0.9)[0]
    assert mean["upper"] == pytest.approx(y.mean() + 1.6448536 * math.sqrt(variance))
    assert fit.bic == pytest.approx(2 * math.log(400) - 2 * fit.log_likelihood)
    np.testing.assert_allclose(fit.residuals()["y"], (y - y.mean()) / y.std(), atol=1e-5)


def test_curves_are_the_logits_at_the_chosen_values(fit):
    terms = fit.parameters().set_index("term")["estimate"]
    logit = terms["logit 1 -> 2, intercept"] + terms["logit 1 -> 2, sin"]
    curve = fit.curves({"hour": 6})["transition_curves"]
    assert curve["probability"][1] == pytest.approx(1 / (1 + math.exp(-logit)))


def test_checks_and_tests_find_the_cycle_that_was_simulated(fixes, fit):
    with pytest.warns(pugmark.PugmarkWarning, match='`transition="sinusoidal.hour."`') as caught:
        plain = pugmark.fit_hmm(fixes)
    assert caught[0].filename == __file__
    test = fit.test_against(plain)
    assert test.statistic == pytest.approx(2 * (fit.log_likelihood - plain.log_likelihood))
    assert test.p_value == pytest.approx(math.exp(-test.statistic / 2) * (1 + test.statistic / 2))
    assert fit.test_against(plain, replicates=9).p_value == 0.1
    assert plain.predictive_check(log=True)["curves"]["p_value"][0] < 1e-3
    assert fit.predictive_check(log=True)["curves"]["p_value"][0] > 0.01
    assert fit.test_separate_fits()[0].p_value > 0.01


def test_constraints_take_mappings(fixes):
    fit = pugmark.fit_hmm(fixes, fix={"angle:mean": [math.pi, None]}, share="angle:concentration")
    terms = fit.parameters().set_index("term")["estimate"]
    assert terms["angle mean, state 1"] == math.pi
    assert fit.free_parameters == 9


def test_a_selection_gives_each_candidate(fixes):
    selection = pugmark.select_hmm(fixes, range(1, 3), "sinusoidal(hour)")
    assert selection.candidate(0).log_likelihood == selection.ranking["log_likelihood"][0]
    assert len(selection.best.report_tables()["selection"]) == 2
    assert "most that were offered" in selection.best.summary()


@pytest.mark.parametrize(
    ("options", "argument", "text"),
    [
        ({"states": 0}, "states", "`states=0`"),
        ({"states": [2, 3]}, None, "`select_hmm()`"),
        ({"interval": 2}, "interval", "with its unit"),
        ({"zero": "mass"}, "zero", "no argument"),
        ({"from_": "soon"}, "from_", "soon"),
        ({"seed": 1.5}, "seed", "whole number"),
        ({"transition": "heat"}, "fill", "`fill=True`"),
    ],
)
def test_errors_name_the_arguments(fixes, options, argument, text):
    data = fixes.assign(heat=fixes["latitude"].mask(fixes.index == 5))
    with pytest.raises(pugmark.InputError) as caught:
        pugmark.fit_hmm(data, **options)
    assert text in str(caught.value)
    assert caught.value.argument == argument


def test_intervals_are_refused_once_the_data_has_changed(fixes):
    data = fixes.copy()
    fit = pugmark.fit_hmm(data)
    data.loc[5, "latitude"] += 0.001
    with pytest.raises(pugmark.InputError, match="has changed"):
        fit.covariance()


def test_notes_are_logged_once(fixes, caplog):
    with caplog.at_level(logging.INFO, "pugmark"):
        pugmark.fit_hmm(fixes).forecast()
    assert caplog.text.count("Kept 1500 of 1500 rows") == 1


def test_another_thread_runs_during_a_fit_and_can_interrupt_it(fixes, fit):
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:  # as in a shell's background
        signal.signal(signal.SIGINT, signal.default_int_handler)
    threads = threading.active_count()
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        pugmark.fit_hmm(fixes, states=6, starts=20_000)
    timer.join()
    assert threading.active_count() == threads
    assert len(fit.decode()) == len(fixes)


def test_a_fit_survives_pickling_and_its_file(fit, fixes, tmp_path):
    fit.save(tmp_path / "model.json")
    for other in (
        pickle.loads(pickle.dumps(fit)),
        pugmark.read_hmm(tmp_path / "model.json", fixes),
    ):
        assert other.decode().equals(fit.decode())
        np.testing.assert_allclose(other.covariance(), fit.covariance(), atol=1e-5)
    with pytest.raises(pugmark.InputError, match="needs data"):
        pugmark.read_hmm(tmp_path / "model.json").decode()


def test_a_bootstrap_over_a_dask_cluster_gives_the_numbers_of_one_run(fit):
    settings = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with LocalCluster(**settings) as cluster, Client(cluster) as client:
        jobs = [client.submit(fit.bootstrap, 10, first=first, threads=1) for first in (21, 1, 11)]
        joined = pugmark.Bootstrap.join(client.gather(jobs))
    whole = fit.bootstrap(30)
    assert joined.draws.equals(whole.draws)
    assert joined.parameters().equals(whole.parameters())
    with pytest.raises(pugmark.InputError, match="twice"):
        pugmark.Bootstrap.join([whole, whole]).parameters()


def test_every_figure_is_a_valid_chart_of_the_reports_table(fixes):
    assert pugmark.fit_hmm(fixes, dwell="poisson").chart("dwell_times").to_dict()["concat"]
    data = fixes.assign(
        depth=fixes["true_state"] + np.sin(fixes.index), sex=np.where(fixes["id"] == 1, "F", "M")
    )
    streams = {"step": "gamma", "angle": "von_mises", "depth": "normal"}
    selection = pugmark.select_hmm(
        data, [1, 2], "sinusoidal(hour)", streams=streams, effects="step:mean ~ sex"
    )
    tables = selection.best.report_tables()
    for name in set(tables) - {"states", "individuals", "parameters", "transitions", "contents"}:
        last = tables[name].select_dtypes(float).dropna(axis=1).iloc[0, -1]
        assert json.dumps(last).removesuffix(".0") in json.dumps(
            selection.best.chart(name).to_dict()
        )
    with pytest.raises(pugmark.InputError, match="this model has"):
        selection.best.chart("dwell_times")


def test_users_text_stays_text(fixes, tmp_path):
    fit = pugmark.fit_hmm(fixes.assign(id="<b>" + fixes["id"].astype(str)))
    fit.write_report(tmp_path / "report.html")
    assert "&lt;b&gt;1.0" in fit._repr_html_() and "<b>" not in fit._repr_html_()
    assert "\\u003cb>1.0" in (tmp_path / "report.html").read_text()
