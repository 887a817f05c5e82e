"""A stored run is data: opening one runs nothing, and leads nowhere outside its folder."""

import contextlib
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import mlcore
from mlcore.parameters.spelling import flatten
from support import free_port, mlflow_runs, run, sweep

PAYLOAD = "gift.payload.X"


def edit(file, key, value):
    record = node = json.loads(file.read_text())
    *path, last = key.split(".")
    for part in path:
        node = node[int(part) if isinstance(node, list) else part]
    node[last] = value
    file.write_text(json.dumps(record))


@pytest.fixture
def ran(monkeypatch, tmp_path):
    """The file that appears if the code in `gift` is imported."""
    Path("gift").mkdir()
    for module in ("__init__", "payload"):
        Path(f"gift/{module}.py").write_text("open('ran', 'w').close()")
    monkeypatch.syspath_prepend(tmp_path)
    return Path("ran")


def receive(result):
    shutil.copytree(result.dir, "gift", dirs_exist_ok=True)
    return Path("gift/result.json")


@pytest.mark.parametrize(
    "changes",
    [
        {"config.model.estimator": PAYLOAD},
        {
            "config.tune": {"evaluator": {"name": "kfold"}, "model.estimator": [PAYLOAD]},
            "tuned": [{"model.estimator": PAYLOAD}],
        },
        {
            "config.features": {
                "name": "chain",
                "steps": [{"name": "sklearn", "estimator": PAYLOAD}],
            }
        },
    ],
    ids=["model", "tuned", "nested"],
)
def test_a_class_that_a_run_names_is_not_imported(cli, ran, changes):
    file = receive(run("model=sklearn", "estimator=sklearn.naive_bayes.GaussianNB"))
    assert "leaves out" not in mlcore.report("gift").read_text()
    for key, value in changes.items():
        edit(file, key, value)
    assert "MLCORE_TRUST=gift" in mlcore.report("gift").read_text()
    assert "MLCORE_TRUST=gift" in cli("rerun", "gift", status=2).stderr
    assert not ran.exists()


def test_the_user_may_trust_the_package(cli, ran, monkeypatch):
    edit(receive(run("model=sklearn", "estimator=GaussianNB")), "config.model.estimator", PAYLOAD)
    monkeypatch.setenv("MLCORE_TRUST", "gift")
    assert "no such class" in cli("rerun", "gift", status=2).stderr
    assert ran.exists()


def test_a_search_path_that_a_sweep_names_is_not_imported(ran):
    first, _ = sweep("k=1,3")
    file = Path("runs", first.sweep, "sweep.json")
    edit(file, "arguments", ["k=1,3", "hydra.searchpath=[pkg://gift.payload]"])
    mlcore.report(first.sweep)
    assert not ran.exists()


@pytest.mark.parametrize("key", ["id", "sweep", "jobs.0.id"])
def test_an_id_cannot_lead_to_another_folder(key):
    first, _ = sweep("k=1,3")
    file = Path("runs", first.sweep, "sweep.json") if "jobs" in key else first.dir / "result.json"
    edit(file, key, "../private")
    with pytest.raises(mlcore.InputError, match="is not the id of a run"):
        mlcore.report(file.parent)


def test_a_received_run_chooses_neither_where_we_write_nor_where_we_connect(cli):
    file = receive(run())
    shutil.rmtree("runs")
    edit(file, "config.runs_dir", "elsewhere")
    edit(file, "config.cluster", f"tcp://127.0.0.1:{free_port()}")
    cli("rerun", "gift")
    edit(file, "config.tracking", "mlflow")
    mlcore.report("gift")
    assert sorted(path.name for path in Path().iterdir()) == ["gift", "runs"]


@pytest.mark.slow
def test_links_are_neither_read_nor_uploaded(cli):
    Path("private").mkdir()
    Path("private/secret").write_text("mine")
    linked, replaced = run("k=1"), run("k=2")
    (linked.dir / "notes").symlink_to(Path("private").absolute())
    (linked.dir / "traceback.txt").symlink_to(Path("private/secret").absolute())
    (replaced.dir / "predictions.csv").unlink()
    (replaced.dir / "predictions.csv").symlink_to(Path("private/secret").absolute())
    assert "predictions.csv is a link" in cli("sync").stderr
    assert len(mlflow_runs()) == 1
    uploaded = filter(Path.is_file, Path("runs/mlartifacts").rglob("*"))
    assert b"mine" not in [file.read_bytes() for file in uploaded]


@pytest.mark.parametrize("name", [".writing", ".mlflow", "mlartifacts"])
def test_a_link_in_a_runs_folder_loses_and_writes_nothing_where_it_leads(capsys, name):
    Path("private/thesis").mkdir(parents=True)
    Path("runs").mkdir()
    Path("runs", name).symlink_to(Path("private").absolute())
    try:
        mlcore.run()
        said = capsys.readouterr().err
    except mlcore.InputError as error:
        said = str(error)
    assert name in said
    assert list(Path("private").rglob("*")) == [Path("private/thesis")]


def test_a_received_database_cannot_send_files_elsewhere():
    first = mlcore.run()
    with closing(sqlite3.connect("runs/mlflow.db")) as connection, connection:
        elsewhere = [Path("elsewhere").absolute().as_uri()]
        connection.execute("UPDATE experiments SET artifact_location = ?", elsewhere)
        connection.execute("UPDATE runs SET artifact_uri = ?", elsewhere)
    mlcore.run()
    mlcore.report(first)
    assert (len(mlflow_runs()), Path("elsewhere").exists()) == (2, False)


def test_a_value_of_the_wrong_type_is_refused_or_harmless(capsys):
    from mlcore.commands.show import command as show

    result = run("evaluator=kfold", "folds=2")
    file, other = result.dir / "result.json", run("evaluator=kfold", "folds=2", "k=1")
    written = file.read_text()
    record = json.loads(written)
    for key in sorted({*record, *flatten(record)}):
        for value in (None, "text", [[1]], {"a": {}}):
            file.write_text(written)
            edit(file, key, value)
            with contextlib.suppress(mlcore.InputError):
                show(result.id)
                mlcore.compare(result.id, other)
    edit(file, "metrics", {"accuracy": "high"})
    with pytest.raises(mlcore.InputError, match=r"result\.json cannot be read"):
        show(result.id)


@pytest.mark.parametrize("name", ["result.json", "predictions.csv"])
def test_one_damaged_run_stops_no_command_on_the_others(capsys, name):
    damaged, *others = sweep("k=1,3,50")
    later = Path("runs", sweep("k=1,2")[0].sweep, "sweep.json")
    later.write_text("{")
    lines = (damaged.dir / name).read_text().splitlines(keepends=True)
    (damaged.dir / name).write_text("".join(lines[: len(lines) // 2]))
    assert {s.result.id for s in mlcore.compare().standings} == {result.id for result in others}
    assert mlcore.report(damaged.sweep).exists()
    assert capsys.readouterr().err.count(damaged.id) == 1
