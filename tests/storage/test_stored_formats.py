"""What earlier releases stored still opens, whole. The files in `stored/` are never regenerated."""

import csv
import json
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest

import mlcore
from mlcore.storage import formats
from support import mlflow_runs, run, sklearn_is_before, stored_runs

STORED = Path(__file__).parents[1] / "stored"
every_folder = pytest.mark.parametrize("folder", sorted(path.name for path in STORED.iterdir()))


def copy(folder):
    shutil.copytree(STORED / folder, ".", dirs_exist_ok=True)
    return stored_runs()


def holds(now, written):
    """Whether all that was written is still there; a migration may add keys."""
    if isinstance(written, dict):
        return all(key in now and holds(now[key], value) for key, value in written.items())
    if isinstance(written, list):
        return len(now) == len(written) and all(map(holds, now, written))
    return now == written


@every_folder
def test_every_key_and_prediction_is_read_back(folder):
    results = copy(folder)
    assert len(results) > 5
    for result in results:
        written = json.loads((result.dir / "result.json").read_text())
        del written["dir"]
        if written.pop("format_version") == 1:
            # Unset meant no groups, which is now spelled out.
            written = json.loads(json.dumps(written).replace('"groups": null', '"groups": "none"'))
        assert holds(result.to_dict(), written)
        if not result.error:
            with (result.dir / "predictions.csv").open(encoding="utf-8") as file:
                cells = [row["predicted"].removeprefix("'") for row in csv.DictReader(file)]
            assert list(map(str, result.predictions.predicted)) == cells


@every_folder
def test_saved_models_predict_as_they_did(folder):
    first, *_ = copy(folder)
    if sklearn_is_before(first.versions["scikit-learn"]):
        pytest.skip("scikit-learn does not load the estimators of a later release")
    for run_id, case in json.loads(Path("predicted.json").read_text()).items():
        if isinstance(case, list):
            file = mlcore.Result.read(Path("runs", run_id)).config["dataset"]["path"]
            case = {"rows": file, "predicted": case}
        rows = case["rows"] if isinstance(case["rows"], str) else np.array(case["rows"])
        assert mlcore.predict(run_id, rows).tolist() == pytest.approx(case["predicted"])


def test_the_mlflow_model_predicts_as_it_did():
    import mlflow.pyfunc
    import pandas as pd

    copy("format-1-models")
    case = json.loads(Path("mlflow-predicted.json").read_text())
    model = mlflow.pyfunc.load_model("mlflow-model")
    assert model.predict(pd.read_csv(case["rows"])).tolist() == case["predicted"]


def test_stored_runs_can_be_compared_reported_rerun_and_synced(cli):
    results = copy("format-1")
    assert len(mlcore.compare().standings) == 4
    assert "leaves out" not in mlcore.report(results[0].sweep).read_text()
    cli("sync")
    assert len(mlflow_runs()) == len(results) + 1
    cli("rerun", results[-1].id)


def from_files(results):
    untracked = (result for result in results if result.config["tracking"] == "none")
    return [result for result in untracked if result.config["dataset"]["name"] != "memory"]


@pytest.mark.slow
def test_every_stored_run_reports_in_full():
    for result in from_files(copy("format-1-models")):
        assert "leaves out" not in mlcore.report(result).read_text(), result.config


def test_every_stored_run_compares_with_a_new_run_on_the_same_rows():
    for result in from_files(copy("format-1-models")):
        config = json.loads((result.dir / "result.json").read_text())["config"]
        if result.evaluation["grouped"] and sklearn_is_before("1.9"):
            continue  # Its StratifiedGroupKFold shuffles in another way.
        chosen = {kind: config[kind].pop("name") for kind in ("dataset", "evaluator")}
        values = config["dataset"] | config["evaluator"] | config["select"]
        given = {key: value for key, value in values.items() if value is not None}
        again = run(model="baseline", **chosen, **given)
        assert len(mlcore.compare(result, again).standings) == 2


def test_a_new_field_of_the_schema_leaves_fingerprints_alone():
    @dataclass(frozen=True)
    class Later(mlcore.Schema):
        units: tuple = ()

    stored, *_ = copy("format-1-models")
    data = mlcore.component("dataset", "iris")
    later = replace(data, schema=Later(**vars(data.schema)))
    assert later.fingerprint == stored.data["fingerprint"]


def test_an_unknown_key_is_passed_over():
    first, *_ = copy("format-1")
    for file in (first.dir / "result.json", Path("runs", first.sweep, "sweep.json")):
        file.write_text(json.dumps({**json.loads(file.read_text()), "remark": "mine"}))
    assert mlcore.compare().best.score is not None


def test_migrations_run_in_order_from_the_stored_version(monkeypatch):
    monkeypatch.setattr(formats, "FORMAT_VERSION", 4)
    migrations = {n: lambda record, n=n: {"steps": [*record["steps"], n]} for n in (1, 3)}
    for version, steps in {1: [1, 3], 2: [3], 4: []}.items():
        Path("file.json").write_text(json.dumps({"format_version": version, "steps": []}))
        assert formats.read_record(Path("file.json"), migrations) == {"steps": steps}
