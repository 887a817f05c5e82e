import json
import os
import subprocess
import sys
import zipfile
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest
import skops.io
from sklearn.datasets import dump_svmlight_file
from sklearn.preprocessing import FunctionTransformer

import mlcore
from mlcore.components.discovery import load_plugins
from mlcore.saving.trust import require_trusted

FLOWER = [[5.0, 3.4, 1.5, 0.2]]
PLUGIN = """
import numpy as np
import mlcore

class Last:
    def fit(self, X, y):
        self.label_ = {state}
        return self

    def predict(self, X):
        return np.full(len(X), 2)

@mlcore.hookimpl
def register_models(register):
    register(lambda: Last(), "last")
"""


@pytest.fixture
def run():
    return mlcore.run("save=true", "tracking=none")


def test_the_stored_model_holds_only_json_and_arrays(run):
    assert sorted(os.listdir(run.dir / "model")) == ["model.json", "steps.skops"]  # noqa: PTH208
    with zipfile.ZipFile(run.dir / "model" / "steps.skops") as archive:
        assert {Path(name).suffix for name in archive.namelist()} == {".json", ".npy"}


@pytest.mark.parametrize("function", [os.getcwd, dump_svmlight_file])
def test_a_model_that_holds_an_unknown_function_is_refused(run, function):
    skops.io.dump({"model": FunctionTransformer(function)}, run.dir / "model" / "steps.skops")
    with pytest.raises(mlcore.InputError, match=f"{function.__name__}, which is not known"):
        mlcore.predict(run, FLOWER)


def test_a_name_that_a_trusted_module_only_imports_is_refused():
    with pytest.raises(mlcore.InputError, match="not known"):
        require_trusted(["mlcore_builtin.datasets.table.Path"], load_plugins().registry)


def test_the_user_can_trust_another_package(run, monkeypatch):
    path = run.dir / "model" / "steps.skops"
    steps = skops.io.load(path, skops.io.get_untrusted_types(file=path))
    steps["model"].extra_ = Fraction
    skops.io.dump(steps, path)
    with pytest.raises(mlcore.InputError, match="MLCORE_TRUST"):
        mlcore.predict(run, FLOWER)
    monkeypatch.setenv("MLCORE_TRUST", "fractions")
    assert mlcore.predict(run, FLOWER).tolist() == ["setosa"]


def test_a_plugins_model_loads_only_beside_that_plugin(monkeypatch):
    Path("last.py").write_text(PLUGIN.format(state="y[-1]"))
    monkeypatch.setenv("MLCORE_PLUGINS", "last.py")
    run = mlcore.run("model=last", "save=true", "tracking=none")
    assert mlcore.predict(run, FLOWER).tolist() == ["virginica"]
    monkeypatch.delenv("MLCORE_PLUGINS")
    with pytest.raises(mlcore.InputError, match="MLCORE_PLUGINS"):
        mlcore.predict(run, FLOWER)


def test_a_model_that_could_not_be_loaded_is_refused_when_saving(monkeypatch):
    Path("last.py").write_text(PLUGIN.format(state="lambda: 0"))
    monkeypatch.setenv("MLCORE_PLUGINS", "last.py")
    with pytest.raises(mlcore.InputError, match="cannot be stored without pickle"):
        mlcore.run("model=last", "save=true", "tracking=none")
    failed, finished = mlcore.sweep("model=last,knn", "save=true", "tracking=none")
    assert (failed.status, failed.metrics, finished.status) == ("failed", {}, "finished")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [("model.json", '{"format_version": 99}', "upgrade"), ("steps.skops", "x", "cannot be read")],
)
def test_a_later_or_damaged_model_gets_a_clear_error(run, name, content, message):
    (run.dir / "model" / name).write_text(content)
    with pytest.raises(mlcore.InputError, match=message):
        mlcore.predict(run, FLOWER)


LOAD_WITH_MLFLOW = """
import json, mlflow, pandas
mlflow.set_tracking_uri("sqlite:///runs/mlflow.db")
(run,) = mlflow.search_runs(experiment_names=["mlcore"], output_format="list")
(logged,) = mlflow.search_logged_models([run.info.experiment_id], output_format="list")
frame = pandas.read_csv("t.csv")[["hue", "size"]]
uris = [f"runs:/{run.info.run_id}/model", logged.model_uri]
print(json.dumps([mlflow.pyfunc.load_model(uri).predict(frame).tolist() for uri in uris]))
"""


@pytest.mark.slow
def test_mlflow_loads_the_model_and_predicts_labels(cli):
    labels = ["<=50K", ">50K"] * 6
    frame = pd.DataFrame({"size": [None, *range(11)], "hue": ["r", "g", "b"] * 4, "y": labels})
    frame.to_csv("t.csv", index=False)
    cli("dataset=table", "path=t.csv", "k=1", "save=true")
    done = subprocess.run([sys.executable, "-c", LOAD_WITH_MLFLOW], capture_output=True, text=True)
    assert json.loads(done.stdout or "null") == [labels, labels], done.stderr
    assert not list(Path("runs").rglob("*.pkl"))
