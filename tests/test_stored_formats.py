"""What earlier releases stored still opens, whole. The files in `stored/` are never regenerated."""

import csv
import json
import shutil
from pathlib import Path

import pytest

import mlcore
from support import mlflow_runs, stored_runs

FORMATS = sorted((Path(__file__).parent / "stored").iterdir())


@pytest.fixture(autouse=True, params=FORMATS, ids=lambda folder: folder.name)
def copied(request):
    shutil.copytree(request.param, ".", dirs_exist_ok=True)


def test_every_key_and_prediction_is_read_back():
    results = stored_runs()
    assert [result.status for result in results].count("finished") == len(results) - 1 > 0
    for result in results:
        written = json.loads((result.dir / "result.json").read_text())
        assert {**result.to_dict(), "dir": written["dir"]} == written
        if not result.error:
            with (result.dir / "predictions.csv").open(encoding="utf-8") as file:
                cells = [row["predicted"].removeprefix("'") for row in csv.DictReader(file)]
            assert list(map(str, result.predictions.predicted)) == cells


def test_saved_models_predict_as_they_did():
    for run_id, expected in json.loads(Path("predicted.json").read_text()).items():
        file = mlcore.Result.read(Path("runs", run_id)).config["dataset"]["path"]
        assert mlcore.predict(run_id, file).tolist() == pytest.approx(expected)


def test_stored_runs_can_be_compared_reported_rerun_and_synced(cli):
    results = stored_runs()
    assert len(mlcore.compare().standings) == 4
    assert "leaves out" not in mlcore.report(results[0].sweep).read_text()
    cli("sync")
    assert len(mlflow_runs()) == len(results) + 1
    cli("rerun", results[-1].id)
