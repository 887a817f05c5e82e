"""What MLflow says of a run is what happened."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mlcore
from support import mlflow_client, mlflow_runs


def test_a_run_is_named_for_its_file_and_carries_its_data_notes_and_every_score():
    labels = ["<=50K", ">50K"] * 100
    pd.DataFrame({"age": np.arange(200) % 7, "[x](y)": labels, "pay": labels}).to_csv(
        "a.csv", index=False
    )
    result = mlcore.run("dataset=table", "path=a.csv", "model=tree", "evaluator=kfold")
    (run,) = mlflow_runs()
    assert (run.info.run_name, run.data.params["model"]) == ("tree on a.csv", "tree")
    (used,) = run.inputs.dataset_inputs
    assert (used.dataset.name, used.dataset.digest) == ("a.csv", result.data["fingerprint"])
    assert r"\[x\](y)" in run.data.tags["mlflow.note.content"]
    logged = run.data.metrics
    assert {"recall.lt_eq_50K", "recall.gt_50K"} <= logged.keys()
    assert {k: v for k, v in result.metrics.items() if v is not None}.items() <= logged.items()
    ends = [logged[f"{result.headline}.{end}"] for end in ("low", "high")]
    assert ends == result.intervals[result.headline]


def test_a_tuned_parameter_holds_what_was_chosen_not_its_default():
    one = mlcore.run("tune.k=[1,3,11]")
    many = mlcore.run("tune.k=[1,3,11]", "evaluator=kfold")
    logged = [json.loads(run.data.params["model.k"]) for run in mlflow_runs()]
    assert logged == [one.tuned[0]["model.k"], [split["model.k"] for split in many.tuned]]


@pytest.mark.slow
def test_a_resumed_sweep_has_its_reused_children_and_its_best_score():
    mlcore.sweep("k=1,60")
    results = mlcore.sweep("k=1,60,90", "resume=true", "name=wider")
    runs = {run.data.tags["mlcore.id"]: run for run in mlflow_runs()}
    parent = runs[results[-1].sweep]
    assert (len(runs), parent.info.run_name) == (5, "wider")
    assert {runs[r.id].data.tags["mlflow.parentRunId"] for r in results} == {parent.info.run_id}
    assert parent.data.metrics == {"best.accuracy": max(result.score for result in results)}


SET_EXPERIMENT = """
import mlflow, mlcore
{choose_store}
mlflow.set_experiment("thesis")
mlcore.run()
"""


@pytest.mark.slow
@pytest.mark.parametrize("uri", [None, "sqlite:///team.db"])
def test_the_callers_experiment_is_used(uri):
    script = SET_EXPERIMENT.format(choose_store=f"mlflow.set_tracking_uri({uri!r})" if uri else "")
    subprocess.run([sys.executable, "-c", script], check=True)
    uri = uri and f"sqlite:///{Path('team.db').absolute()}"
    (run,) = mlflow_runs(uri=uri)
    assert mlflow_client(uri=uri).get_experiment(run.info.experiment_id).name == "thesis"
