"""A sweep shares work, yet each job has the result that it would have alone."""

import json
import os
import shutil
import sys
import textwrap
from pathlib import Path

import pytest
import yaml

import mlcore
from mlcore.parameters.spelling import spell
from support import add_plugin, mlflow_runs, run, stored_runs, sweep

COUNTING = """
    from typing import Annotated

    import numpy as np
    from sklearn.base import BaseEstimator, TransformerMixin

    import mlcore

    CALLS = []

    def counted():
        CALLS.append("load")
        return np.arange(40.0), np.arange(40) % 2

    class Centred(TransformerMixin, BaseEstimator):
        def fit(self, X, y=None):
            CALLS.append("features")
            self.mean_ = X.mean()
            return self

        def transform(self, X):
            return X - self.mean_

    class Constant(BaseEstimator):
        def __init__(self, say: Annotated[int, mlcore.Parameter(one_pass=True)] = 0, other=0):
            self.say, self.other = say, other

        def fit(self, X, y):
            CALLS.append("fit")
            return self

        def predict(self, X):
            return np.full(len(X), self.say)

        def predict_variants(self, X, variants):
            return [variant.predict(X) for variant in variants]

    @mlcore.hookimpl
    def register_datasets(register):
        register(counted)

    @mlcore.hookimpl
    def register_features(register):
        register(Centred, name="centred")

    @mlcore.hookimpl
    def register_models(register):
        register(Constant, name="constant")
"""
FAULTY = """
    import sys

    import numpy as np
    from sklearn.dummy import DummyClassifier

    import mlcore

    class Faulty(DummyClassifier):
        def __init__(self, fault: str = "none"):
            super().__init__()
            self.fault = fault

        def predict(self, X):
            print("chatter")
            if self.fault == "raise":
                raise KeyError("oops")
            if self.fault == "exit":
                sys.exit(3)
            if self.fault == "write":
                X[:] = 0
            wrong = {"nan": np.full(len(X), np.nan), "short": [0], "label": np.full(len(X), 7)}
            return wrong.get(self.fault, super().predict(X))

    @mlcore.hookimpl
    def register_models(register):
        register(Faulty, name="faulty")
"""
CONSTANT_METRIC = """
    import mlcore

    @mlcore.hookimpl
    def register_metrics(register):
        register(lambda actual, predicted: 0.5, "constant")
"""


def essence(result):
    record = result.to_dict()
    for key in ("id", "dir", "sweep", "varied", "started", "seconds"):
        del record[key]
    return record, (result.dir / "predictions.csv").read_text()


@pytest.mark.parametrize(
    "grid",
    [
        "model=knn,svm,stump k=1,4 weights=uniform,distance C=0.1,1 evaluator=holdout,loo",
        "dataset=wine,gaussians n=40 seed=1,2 features=auto,binarized k=2,3 evaluator=kfold",
        "dataset=line model=ols,knn,baseline take=20,30 seed=1,2 evaluator=swap",
    ],
)
def test_each_job_equals_the_same_run_alone(grid):
    for result in sweep(*grid.split()):
        fixed = [
            a
            for a in grid.split()
            if "," not in a and (a != "n=40" or "n" in result.config["dataset"])
        ]
        alone = run(*fixed, *(f"{key}={spell(value)}" for key, value in result.varied.items()))
        assert essence(alone) == essence(result)


def test_data_features_and_one_pass_parameters_are_computed_once(monkeypatch):
    add_plugin(monkeypatch, COUNTING, "counting")
    results = sweep(
        "dataset=counted", "features=centred", "model=constant", "say=0,1", "other=1,2,3"
    )
    assert sys.modules["mlcore_plugin_counting"].CALLS == ["load", "features", "fit", "fit", "fit"]
    assert [set(result.predictions.predicted) for result in results] == [{"0"}] * 3 + [{"1"}] * 3


@pytest.mark.parametrize("evaluator", ["holdout", "loo"])
def test_a_value_that_the_data_cannot_take_fails_its_job_alone(cli, evaluator):
    records = cli.json("-m", "k=1,9999,3,4,5", f"evaluator={evaluator}", status=1)
    assert [r["status"] for r in records] == ["finished", "failed", *["finished"] * 3]
    assert (records[1]["metrics"], "9999" in records[1]["error"].replace(",", "")) == ({}, True)
    parent, *children = mlflow_runs()
    assert [run.info.status for run in children] == ["FINISHED", "FAILED", *["FINISHED"] * 3]
    assert (parent.info.status, children[1].data.metrics) == ("FAILED", {})


@pytest.mark.slow
def test_every_failure_of_a_plugin_is_recorded_and_listed(cli, monkeypatch):
    add_plugin(monkeypatch, FAULTY)
    faults = ["raise", "exit", "write", "nan", "short", "label"]
    done = cli("-m", "model=faulty", f"fault={','.join(faults)},none", "output=json", status=1)
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [record["status"] for record in records] == ["failed"] * 6 + ["finished"]
    assert all(f"(fault={fault}) failed" in done.stderr for fault in faults)
    assert "KeyError" in Path(records[0]["dir"], "traceback.txt").read_text()


def test_a_lone_run_that_crashes_is_stored_as_failed(cli, monkeypatch):
    add_plugin(monkeypatch, FAULTY)
    assert (
        "KeyError: 'oops'" in cli("model=faulty", "fault=raise", "tracking=none", status=1).stderr
    )
    with pytest.raises(mlcore.RunFailed, match="oops"):
        run("model=faulty", "fault=raise")
    assert [result.status for result in stored_runs()] == ["failed", "failed"]


def test_a_dataset_that_fails_to_load_fails_only_its_jobs():
    results = sweep("dataset=table,iris", "path=missing.csv", "k=1,3")
    assert [result.status for result in results] == ["failed", "failed", "finished", "finished"]


def test_a_runs_folder_holds_the_whole_record(cli):
    (record,) = cli.json("model=knn", "k=5", "tracking=none")
    folder = Path(record["dir"])
    assert json.loads((folder / "result.json").read_text()) == record
    assert yaml.safe_load((folder / "config.yaml").read_text()) == record["config"]
    lines = (folder / "predictions.csv").read_text().splitlines()
    assert (lines[:2], len(lines)) == (
        ["row,fold,actual,predicted", "114,0,virginica,virginica"],
        39,
    )
    assert {"scikit-learn", "mlcore-experiments"} <= record["versions"].keys()
    assert (record["notes"], record["folds"][0]["train"]) == ([], 112)
    assert not Path("runs/mlflow.db").exists()


class TestResume:
    @pytest.fixture
    def table(self):
        rows = [f"{i % 7}.5,{i % 3}.5,{'ab'[i % 2]}" for i in range(30)]
        Path("t.csv").write_text("\n".join(["p,q,y", *rows]))
        return "dataset=table", "path=t.csv"

    def test_only_missing_jobs_run_and_the_table_is_whole(self, cli):
        first = cli.json("-m", "k=1,3", "tracking=none")
        second = cli.json("-m", "model=knn,stump", "k=1,2,3", "resume=true")
        assert [second[0]["id"], second[2]["id"]] == [record["id"] for record in first]
        assert second[2]["varied"] == {"model": "knn", "k": 3}
        assert len(stored_runs()) == 4
        assert sum("accuracy" in run.data.metrics for run in mlflow_runs()) == 4

    def test_edited_data_is_computed_again(self, table):
        before = run(*table)
        assert run(*table, "resume=true").id == before.id
        Path("t.csv").write_text(Path("t.csv").read_text().replace("6.5", "7.5", 1))
        assert run(*table, "resume=true").id != before.id

    def test_an_edited_plugin_is_computed_again_and_other_jobs_are_not(self, monkeypatch):
        path = add_plugin(monkeypatch, FAULTY)
        before = sweep("model=knn,faulty")
        path.write_text(path.read_text() + "# edited\n")
        after = sweep("model=knn,faulty", "resume=true")
        assert [a.id == b.id for a, b in zip(before, after, strict=True)] == [True, False]

    @pytest.mark.parametrize("line", ["import {}", "def later():\n    from {} import LEVEL"])
    def test_an_edit_to_a_module_that_a_plugin_imports_is_noticed(
        self, monkeypatch, tmp_path, line
    ):
        helper = f"helper_{len(line)}"
        monkeypatch.syspath_prepend(tmp_path)
        Path(f"{helper}.py").write_text(f"from {helper}_inner import LEVEL")
        Path(f"{helper}_inner.py").write_text("LEVEL = 1")
        add_plugin(monkeypatch, textwrap.dedent(FAULTY) + line.format(helper))
        before = run("model=faulty")
        assert run("model=faulty", "resume=true").id == before.id
        Path(f"{helper}_inner.py").write_text("LEVEL = 2")
        assert run("model=faulty", "resume=true").id != before.id

    @pytest.mark.parametrize(
        "damage",
        [
            lambda folder: (folder / "predictions.csv").write_text(""),
            lambda folder: os.truncate(folder / "predictions.csv", 200),
            lambda folder: shutil.rmtree(folder / "model"),
            lambda folder: os.truncate(folder / "model" / "steps.skops", 200),
            lambda folder: (folder / "result.json").write_text("[]"),
        ],
    )
    def test_a_damaged_run_is_computed_again(self, damage):
        before = sweep("k=1,3", "save=true")
        damage(before[0].dir)
        after = sweep("k=1,3", "save=true", "resume=true")
        assert [a.id == b.id for a, b in zip(before, after, strict=True)] == [False, True]

    def test_an_edited_metric_is_computed_again(self, monkeypatch):
        path = add_plugin(monkeypatch, CONSTANT_METRIC)
        run()
        path.write_text(path.read_text().replace("0.5", "0.75"))
        assert run("resume=true").metrics["constant"] == 0.75

    def test_a_failed_job_is_tried_again(self):
        before, after = sweep("k=1,999"), sweep("k=1,999", "resume=true")
        assert [a.id == b.id for a, b in zip(before, after, strict=True)] == [True, False]


def test_jobs_with_large_results_share_a_pass_in_smaller_batches(monkeypatch):
    from mlcore.execution import scheduling, serial

    whole, sizes, run_batch = sweep("k=1,3,5,7,9"), [], serial.run_batch
    monkeypatch.setattr(scheduling, "_MOST_VALUES", 2 * 150 * 3)
    monkeypatch.setattr(
        serial, "run_batch", lambda jobs, cache: sizes.append(len(jobs)) or run_batch(jobs, cache)
    )
    assert [r.metrics for r in sweep("k=1,3,5,7,9")] == [r.metrics for r in whole]
    assert sizes == [2, 2, 1]
