"""Stores that are older than our MLflow, or down. Older releases are installed aside."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from support import free_port, is_listening, mlflow_runs, wait_for

pytestmark = pytest.mark.slow
UV = (sys.executable, "-m", "uv", "-q")
CREATE = """
import sys
from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore
SqlAlchemyStore(*sys.argv[1:])
"""


@pytest.fixture(scope="module")
def old_python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mlflow-2")
    subprocess.run([*UV, "venv", "--python", sys.executable, folder], check=True)
    packages = ["mlflow-skinny==2.22.*", "sqlalchemy<2.1", "alembic", "flask", "gunicorn", "pandas"]
    subprocess.run([*UV, "pip", "install", "--python", folder, *packages], check=True)
    return folder / "bin" / "python"


def create_with(python, database, artifacts):
    subprocess.run([python, "-c", CREATE, f"sqlite:///{database}", artifacts], check=True)


@contextmanager
def old_server(python):
    port = free_port()
    settings = {"FILE_STORE": "sqlite:///server.db", "ARTIFACT_ROOT": Path("files").absolute()}
    environment = os.environ | {f"_MLFLOW_SERVER_{k}": str(v) for k, v in settings.items()}
    create_with(python, "server.db", "files")
    argv = [python, "-m", "flask", "--app", "mlflow.server:app", "run", "--host", "127.0.0.1"]
    with subprocess.Popen([*argv, "--port", str(port)], env=environment) as server:
        try:
            wait_for(lambda: is_listening(port))
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def test_a_server_of_mlflow_2_takes_a_saved_model_and_later_runs(cli, monkeypatch, old_python):
    with old_server(old_python) as uri:
        monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
        assert [cli("save=true").stderr, cli("-m", "k=1,3").stderr] == ["", ""]
        runs = mlflow_runs(uri=uri)
        assert [logged.info.status for logged in runs] == ["FINISHED"] * 4
    assert len(list(Path("files").glob(f"*/{runs[0].info.run_id}/artifacts/model/MLmodel"))) == 1


@pytest.mark.parametrize("named", [True, False], ids=["named", "in the runs folder"])
def test_someone_elses_older_database_is_never_migrated(cli, monkeypatch, old_python, named):
    database = Path("team.db" if named else "runs/mlflow.db")
    database.parent.mkdir(exist_ok=True)
    create_with(old_python, database, "files")
    before = database.read_bytes()
    if named:
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{database}")
    assert "older MLflow" in cli("k=1").stderr
    assert "older MLflow" in cli("ui", f"port={free_port()}", status=2, timeout=120).stderr
    assert database.read_bytes() == before


def test_our_own_older_database_is_migrated_by_one_of_two_commands(cli, old_python):
    Path("runs").mkdir()
    create_with(old_python, "runs/mlflow.db", Path("runs/mlartifacts").absolute().as_uri())
    commands = [subprocess.Popen([*cli.argv, f"k={k}"], stderr=subprocess.PIPE) for k in (1, 3)]
    assert [command.communicate()[1] for command in commands] == [b"", b""]
    assert len(mlflow_runs()) == 2


def test_sqlalchemy_2_0_logs_from_a_folder_with_a_space_and_an_accent(cli, monkeypatch):
    install = [*UV, "pip", "install", "--python", sys.executable, "--no-deps", "--target", "older"]
    subprocess.run([*install, "sqlalchemy==2.0.*"], check=True)
    monkeypatch.setenv("PYTHONPATH", str(Path("older").absolute()), prepend=os.pathsep)
    assert cli("runs_dir=My Drive/José").stderr == ""
    assert len(mlflow_runs("My Drive/José")) == 1
    assert sorted(path.name for path in Path().iterdir()) == ["My Drive", "older"]


@pytest.mark.parametrize("scheme", ["http", "mysql+pymysql"])
def test_a_store_that_is_down_is_given_up_soon_and_its_password_kept(cli, monkeypatch, scheme):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"{scheme}://ada:hunter2@127.0.0.1:{free_port()}/db")
    clock = time.monotonic()
    done = cli("k=1")
    assert time.monotonic() - clock < 60
    assert "mlcore sync" in done.stderr
    ui = cli("ui", f"port={free_port()}", status=0 if scheme == "http" else 2, timeout=120)
    assert "hunter2" not in done.stderr + ui.stdout + ui.stderr
