import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from support import add_plugin, mlflow_runs, run, stored_runs, sweep

SHIFTED = """
    import mlcore
    from sklearn.dummy import DummyRegressor

    def flat({parameters}):
        return DummyRegressor(strategy="constant", constant={constant})

    @mlcore.hookimpl
    def register_models(register):
        register(flat)
"""


def flat_model(monkeypatch, parameters="", constant="1"):
    add_plugin(monkeypatch, SHIFTED.format(parameters=parameters, constant=constant))


def test_a_run_reproduces_and_the_repeat_is_stored_and_tracked(cli):
    original = run("dataset=wine", "evaluator=kfold", "tune.k=[1,5]", "seed=7")
    text = cli("rerun", original.id, "tracking=mlflow").stdout
    _, repeat = stored_runs()
    assert f"{original.id} reproduces" in text
    assert repeat.id in text
    assert repeat.config == {**original.config, "tracking": "mlflow"}
    assert [tracked.data.tags["mlcore.id"] for tracked in mlflow_runs()] == [repeat.id]


@pytest.mark.slow
def test_a_sweep_reproduces_in_parallel_after_its_preset_is_gone_and_its_folder_moved(cli):
    preset = Path("conf/experiment/mine.yaml")
    preset.parent.mkdir(parents=True)
    preset.write_text("# @package _global_\nseed: 3\n")
    results = sweep("experiment=mine", "model=knn,tree", "k=1,3")
    shutil.rmtree("conf")
    Path("runs").rename("moved")
    records = cli.json("rerun", results[0].sweep, "runs_dir=moved", "jobs=2")
    assert [(r["stored"], r["reproduces"]) for r in records] == [(r.id, True) for r in results]
    assert [result.varied for result in stored_runs("moved")] == [r.varied for r in results] * 2
    assert not Path("runs").exists()


def test_edited_data_is_named(cli):
    path = Path("data.csv")
    path.write_text("x,y\n" + "".join(f"{x % 7}.5,{x * 1.5}\n" for x in range(30)))
    original = run("dataset=table", "path=data.csv", "model=ols", "evaluator=loo")
    path.write_text(path.read_text().replace("6.5,", "9.5,"))
    text = cli("rerun", original.id, status=1).stdout
    assert "does not reproduce: 30 of 30 predictions differ" in text
    assert "the data: other values" in text
    path.unlink()
    assert "data.csv" in cli("rerun", original.id, status=2).stderr


def test_a_colleague_repeats_a_received_folder_with_their_own_copy_of_the_data(cli):
    Path("theirs.csv").write_text("x,y\n" + "".join(f"{x % 7}.5,{x * 1.5}\n" for x in range(30)))
    original = run("dataset=table", "path=theirs.csv", "model=ols", "runs_dir=author")
    original.dir.rename("gift")
    shutil.rmtree("author")
    Path("theirs.csv").rename("mine.csv")
    assert "path=YOUR_COPY" in cli("rerun", "gift", status=2).stderr
    assert "reproduces" in cli("rerun", "gift", "path=mine.csv", "name=checked").stdout
    (repeat,) = stored_runs()
    assert (repeat.name, Path("author").exists()) == ("checked", False)


@pytest.mark.parametrize("change", ["k=1", "model=tree"])
def test_a_changed_repeat_is_the_run_that_the_changed_command_gives(cli, change):
    original = run("dataset=wine", "seed=3")
    (record,) = cli.json("rerun", original.id, change)
    expected = run("dataset=wine", "seed=3", change)
    assert record["config"] == {**expected.config, "output": "json"}
    assert record["metrics"] == expected.metrics


def test_what_a_sweep_varies_cannot_be_changed(cli):
    results = sweep("k=1,3")
    assert "varies model.k" in cli("rerun", results[0].sweep, "model.k=5", status=2).stderr


@pytest.mark.slow
def test_edited_code_and_another_version_are_named(cli, monkeypatch):
    flat_model(monkeypatch)
    original = run("dataset=line", "model=flat")
    record = {**original.to_dict(), "versions": {**original.versions, "numpy": "1.0"}}
    (original.dir / "result.json").write_text(json.dumps(record))
    flat_model(monkeypatch, constant="20")
    (report,) = cli.json("rerun", original.id, status=1)
    assert "the code behind model=flat" in report["changes"]
    assert f"the version of numpy: 1.0, now {np.__version__}" in report["changes"]


def test_stored_values_outlast_a_changed_default_and_other_parameters_are_named(cli, monkeypatch):
    flat_model(monkeypatch, "level: int = 1, old: int = 0", "level")
    original = run("dataset=line", "model=flat")
    flat_model(monkeypatch, "level: int = 5, fresh: bool = True", "level")
    text = cli("rerun", original.id).stdout
    assert "the defaults: model.fresh=true is new" in text
    assert "the parameters: model.old=0 no longer exists" in text


def test_a_model_that_ignores_the_seed_does_not_reproduce(cli, monkeypatch):
    flat_model(monkeypatch, constant="__import__('random').random()")
    assert (
        "does not reproduce" in cli("rerun", run("dataset=line", "model=flat").id, status=1).stdout
    )


@pytest.mark.slow
def test_a_job_that_failed_is_said_to_fail_again(cli):
    results = sweep("k=1,9999")
    text = cli("rerun", results[0].sweep, status=1).stdout
    assert "does not reproduce in 1 of 2 runs" in text
    assert "k=9999: it failed again" in text


@pytest.mark.parametrize("call", [run, sweep])
def test_data_from_python_cannot_be_rerun(cli, call):
    call(data=(np.arange(20), np.arange(20) % 2))
    (stored,) = stored_runs()
    refusal = cli("rerun", stored.sweep or stored.id, status=2)
    assert "its data was passed from Python" in refusal.stderr
