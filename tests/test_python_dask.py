"""A real Dask scheduler with two worker processes, on loopback."""

import os
import signal

import joblib
import pandas as pd
import pytest
import regretless as rl
from distributed import Client, LocalCluster
from sklearn.linear_model import LogisticRegression
from ward import TARGETS, ward

OPTIONS = {"targets": TARGETS, "group": "patient", "repeats": 2, "seed": 5}
METHODS = "LogReg,RF_100,Linear,Boosting:max_iter=50,MinimaxBlend,TrimmedMean"


@pytest.fixture(scope="module")
def client():
    settings = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(**settings) as cluster, Client(cluster) as client:
        yield client


def on_dask(**options):
    with joblib.parallel_config(backend="dask"):
        return rl.evaluate(ward(), **OPTIONS, **options)


def test_the_cluster_gives_the_command_lines_bits_and_gets_the_data_once(client, cli, tmp_path):
    ward().to_csv(tmp_path / "ward.csv", index=False)
    flags = ["--targets=relapse,death", "--group=patient", "--repeats=2", "--seed=5"]
    flags += ["--methods", METHODS]
    expected = cli.json("evaluate", "ward.csv", *flags, "--out", "theirs")

    assert on_dask(out=tmp_path / "ours", methods=METHODS).selection.to_dict() == expected
    for name in ("scores.csv", "predictions.csv"):
        assert (tmp_path / "ours" / name).read_bytes() == (tmp_path / "theirs" / name).read_bytes()
    assert len(list(tmp_path.glob("ours/checkpoints/*.unit"))) == 10

    def counts(dask_worker):
        return dask_worker.state.executed_count, dask_worker.state.transfer_incoming_count_total

    tasks, fetches = zip(*client.run(counts).values(), strict=True)
    assert sum(tasks) == 1 + 10 and min(tasks) > 1
    assert sum(fetches) == 1


@pytest.mark.parametrize("victims", [1, 2])
def test_killed_workers_lose_nothing(client, tmp_path, victims):
    class Fatal(LogisticRegression):
        """Kills its worker in mid-run, as long as `victims` allows."""

        def fit(self, x, y):
            if os.getpid() != driver and len(list(tmp_path.glob("run/checkpoints/*.unit"))) >= 2:
                for number in range(victims):
                    try:
                        (tmp_path / f"killed-{number}").touch(exist_ok=False)
                    except FileExistsError:
                        continue
                    os.kill(os.getpid(), signal.SIGKILL)
            return super().fit(x, y)

    driver = os.getpid()
    client.wait_for_workers(2)
    options = {"estimators": {"mine": Fatal()}, "methods": "RF_100,AdaptiveSelect"}
    found = on_dask(out=tmp_path / "run", **options)
    assert len(list(tmp_path.glob("killed-*"))) == victims
    expected = rl.evaluate(ward(), n_jobs=1, **OPTIONS, **options)
    pd.testing.assert_frame_equal(found.predictions, expected.predictions, check_exact=True)
    assert found.selection.to_dict() == expected.selection.to_dict()


def test_a_job_that_no_worker_can_load_raises_and_does_not_hang(client):
    driver = os.getpid()

    class Local(LogisticRegression):
        def __setstate__(self, state):
            if os.getpid() != driver:
                raise ImportError("not on this worker")
            super().__setstate__(state)

    with pytest.raises(Exception, match="not on this worker"):
        on_dask(estimators={"mine": Local()}, methods="LogReg")
