"""Whole commands, from start to exit, with tracking on."""

import json
import os
import sys
from functools import partial
from pathlib import Path

import numpy as np

import mlcore
from benchmarks import Command, Contest, Folders, Row
from benchmarks.rows.knn import Problem

MLCORE = (sys.executable, "-m", "mlcore")
SCRIPT = (sys.executable, Path(__file__).parents[1] / "script.py")
IMPORTS = (sys.executable, "-c", "import sklearn.neighbors, mlflow")
os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"


def results(output: str) -> list[mlcore.Result]:
    return [mlcore.Result.read(Path(json.loads(line)["dir"])) for line in output.splitlines()]


def against_script(problem: Problem, ours: Command, script: Command) -> Contest:
    def agree(our_output: str, their_output: str) -> bool:
        files = [line for line in their_output.splitlines() if line.endswith("predictions.txt")]
        for result, file in zip(results(our_output), files, strict=True):
            codes = [result.data["classes"].index(label) for label in result.predictions.predicted]
            if not problem.agree(np.array(codes), np.loadtxt(file), result.config["model"]["k"]):
                return False
        return True

    return Contest(ours, {"the script": script}, agree)


def iris(arguments: tuple[str, ...], _: Folders) -> Contest:
    data = mlcore.component("dataset", "iris")
    (split,) = mlcore.component("evaluator", "holdout", data=data).splits
    problem = Problem(data.X[split.train], data.y[split.train], data.X[split.test])
    ours = Command(*MLCORE, *arguments, "model=knn", "output=json")
    return against_script(problem, ours, Command(*SCRIPT, *arguments))


def mnist(folders: Folders) -> Contest:
    problem = Problem(*folders.images("mnist", "train"), folders.images("mnist", "t10k")[0])
    grid = ("-m", "k=range(4,41,4)")
    ours = Command(*MLCORE, *grid, "dataset=mnist", f"path={folders.mnist}", "output=json")
    return against_script(problem, ours, Command(*SCRIPT, *grid, f"mnist='{folders.mnist}'"))


def start_up(argument: str, status: int, _: Folders) -> Contest:
    ours = Command(*MLCORE, argument).exits_with(status)
    return Contest(ours, {"importing scikit-learn and MLflow": Command(*IMPORTS)}, None)


def many_jobs(_: Folders) -> Contest:
    hundred, thousand = (
        Command(*MLCORE, "-m", f"seed=range({n})", "k=range(1,11)") for n in (10, 100)
    )
    return Contest(thousand, {"100 jobs": hundred}, None)


def two_workers(_: Folders) -> Contest:
    """Sixteen forests, each a second or more on one thread."""
    # Unlike `model=forest`, scikit-learn's own class leaves the second core idle.
    model = ("model=sklearn", "estimator=RandomForest", "params.n_estimators=1200")
    forests = ("-m", "dataset=digits", *model, "seed=range(16)")
    serial, parallel = (Command(*MLCORE, *forests, f"jobs={n}", "output=json") for n in (1, 2))

    def agree(*outputs: str) -> bool:
        first, second = ([r.predictions.predicted.tolist() for r in results(o)] for o in outputs)
        return first == second

    return Contest(parallel, {"jobs=1": serial}, agree)


ROWS = [
    Row("Command: Iris, k=4", partial(iris, ("k=4",)), ratio=2),
    Row("Command: Iris, 100 values of k", partial(iris, ("-m", "k=range(1,101)")), ratio=6),
    Row("Command: MNIST, 10 values of k", mnist, ratio=15, megabytes=1000),
    Row("Command: --help", partial(start_up, "--help", 0), ratio=4),
    Row("Command: a misspelt option", partial(start_up, "model=knnn", 2), ratio=4),
    Row("Command: 1,000 Iris jobs", many_jobs, ratio=1 / 11),
    Row("Command: 16 forests, jobs=2", two_workers, ratio=1.7),
]
