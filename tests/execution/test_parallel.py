"""Every way of running jobs gives the serial predictions."""

import os
from contextlib import ExitStack
from pathlib import Path

import pytest

import mlcore
from support import add_plugin, background, free_port, is_listening, mlflow_runs, wait_for

pytestmark = pytest.mark.slow

PLUGIN = """
    import os
    import signal
    from pathlib import Path

    from sklearn.tree import ExtraTreeClassifier

    import mlcore

    class Risky(ExtraTreeClassifier):
        def fit(self, X, y):
            trigger = Path(FOLDER, "kill-one")
            if self.max_depth == 13 or (self.max_depth == 3 and trigger.exists()):
                trigger.unlink(missing_ok=True)
                os.kill(os.getpid(), signal.SIGKILL)
            with Path(FOLDER, "workers").open("a") as file:
                print(os.getpid(), os.environ.get("OMP_NUM_THREADS"), file=file)
            return super().fit(X, y)

    def risky(depth: int = 2):
        return Risky(max_depth=depth)

    @mlcore.hookimpl
    def register_models(register):
        register(risky)
"""
GRID = ("-m", "dataset=wine,digits", "take=170", "model=risky,knn,svm", "depth=1,2,3,4", "k=1,3")


@pytest.fixture(autouse=True)
def plugin(monkeypatch, tmp_path):
    add_plugin(monkeypatch, PLUGIN.replace("FOLDER", repr(str(tmp_path))))


def predictions(records):
    return [(r["varied"], Path(r["dir"], "predictions.csv").read_text()) for r in records]


@pytest.fixture
def serial(cli):
    found = predictions(cli.json(*GRID, "tracking=none", "runs_dir=serial"))
    Path("workers").unlink()
    return found


def workers():
    return dict(line.split() for line in Path("workers").read_text().splitlines())


@pytest.fixture
def cluster(monkeypatch, tmp_path_factory):
    """A scheduler and two workers that know neither the plugin file nor the runs folder."""
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    elsewhere = tmp_path_factory.mktemp("cluster")
    options = {"cwd": elsewhere, "env": {**os.environ, "MLCORE_PLUGINS": ""}}
    with ExitStack() as stack:
        stack.enter_context(background("dask", "scheduler", *local, "--port", port, **options))
        wait_for(lambda: is_listening(port))
        for _ in range(2):
            worker = ("dask", "worker", address, *local, "--nthreads", 1, "--no-nanny")
            stack.enter_context(background(*worker, **options))
        from distributed import Client

        with Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield address
    assert not list(elsewhere.rglob("result.json"))


def test_local_workers_survive_a_kill_and_share_the_cores(cli, serial):
    Path("kill-one").touch()
    assert predictions(cli.json(*GRID, "jobs=2")) == serial
    assert not Path("kill-one").exists()
    assert all(int(threads) <= max(1, os.cpu_count() // 2) for threads in workers().values())
    assert len(mlflow_runs()) == len(serial) + 1


def test_a_job_that_always_kills_its_worker_fails_alone(cli):
    records = cli.json("-m", "model=risky", "depth=1,13,2,4", "jobs=2", "tracking=none", status=1)
    assert [record["status"] for record in records] == [
        "finished",
        "failed",
        "finished",
        "finished",
    ]
    assert "crashed" in records[1]["error"]


def test_a_cluster_survives_losing_a_worker(cli, serial, cluster):
    assert predictions(cli.json(*GRID, f"cluster={cluster}", "tracking=none")) == serial
    assert len(workers()) == 2
    Path("kill-one").touch()
    assert predictions(cli.json(*GRID, f"cluster={cluster}", "tracking=none")) == serial
    assert not Path("kill-one").exists()


def test_a_missing_scheduler_is_a_clear_error(cli):
    done = cli("-m", "k=1,3", f"cluster=tcp://127.0.0.1:{free_port()}", status=2)
    assert "no Dask scheduler answers" in done.stderr
    assert not Path("runs").exists()


def test_a_model_fitted_on_a_worker_is_saved_by_the_driver(cli):
    records = cli.json("-m", "model=risky,knn", "jobs=2", "save=true", "tracking=none")
    for record in records:
        assert list(mlcore.predict(record["id"], [[5.0, 3.5, 1.4, 0.2]])) == ["setosa"]


def test_hydras_joblib_launcher(cli, serial):
    records = cli.json(*GRID, "hydra/launcher=joblib", "hydra.launcher.n_jobs=2")
    assert predictions(records) == serial
    assert len(mlflow_runs()) == len(serial) + 1
    assert not Path("multirun").exists()


@pytest.mark.parametrize("launcher", ["basic", "joblib"])
def test_hydras_optuna_sweeper_maximises_the_score(cli, launcher):
    space = ("model=svm,knn", "C=tag(log,interval(0.0001,10))", "k=range(1,100)")
    sweeper = ("hydra/sweeper=optuna", "hydra.sweeper.n_trials=6", "seed=1")
    records = cli.json("-m", *space, *sweeper, f"hydra/launcher={launcher}")
    assert len(records) == 6
    assert {record["config"]["model"]["name"] for record in records} == {"svm", "knn"}
    assert all(r["varied"].keys() - {"model"} <= r["config"]["model"].keys() for r in records)
    best = max(record["metrics"]["accuracy"] for record in records)
    (summary,) = Path("runs").glob("*/hydra/optimization_results.yaml")
    assert f"best_value: {best}" in summary.read_text()
    assert len(mlflow_runs()) == 7


def test_optuna_minimises_a_metric_for_which_lower_is_better(cli):
    space = ("dataset=line", "k=range(1,30)", "rank_by=rmse")
    records = cli.json("-m", *space, "hydra/sweeper=optuna", "hydra.sweeper.n_trials=5")
    errors = {record["metrics"]["rmse"] for record in records}
    (summary,) = Path("runs").glob("*/hydra/optimization_results.yaml")
    assert len(errors) > 1
    assert f"best_value: {min(errors)}" in summary.read_text()
    assert mlflow_runs()[0].data.metrics == {"best.rmse": min(errors)}


def test_optuna_leaves_the_values_to_tune_inside_each_trial(cli):
    sweeper = ("hydra/sweeper=optuna", "hydra.sweeper.n_trials=2", "tracking=none")
    records = cli.json("-m", "metric=euclidean,manhattan", "tune.k=range(1,4)", *sweeper)
    assert [record["config"]["tune"]["model.k"] for record in records] == [[1, 2, 3]] * 2
