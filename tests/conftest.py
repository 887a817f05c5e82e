import json
import os
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would every command that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
DEBIAN_FASHION = Path("/usr/share/datasets/fashion-mnist")


def present(path):
    """The path, or a skip where it is absent; with MLCORE_REQUIRE_DATA set, a failure."""
    if not path.exists():
        stop = pytest.fail if os.environ.get("MLCORE_REQUIRE_DATA") else pytest.skip
        stop(f"{path} is absent")
    return path


@pytest.fixture(scope="session")
def shared_data():
    return present(SHARED_DATA)


@pytest.fixture(scope="session")
def mnist_path(shared_data):
    return shared_data / "mnist"


@pytest.fixture(scope="session")
def fashion_path():
    return present(DEBIAN_FASHION)


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Each test works in its own empty folder, untouched by the developer's settings."""
    monkeypatch.chdir(tmp_path)
    for name in ("MLFLOW_TRACKING_URI", "MLCORE_PLUGINS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("MLFLOW_DISABLE_TELEMETRY", "true")
    # As if the environment were activated: MLflow looks for uvicorn on the PATH.
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)


class Command:
    """The real command, in a process of its own."""

    argv = (sys.executable, "-m", "mlcore")

    def __call__(self, *arguments, status=0, **options):
        done = subprocess.run(
            [*self.argv, *map(str, arguments)], capture_output=True, text=True, **options
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def json(self, *arguments, **options):
        """The records that `output=json` prints."""
        lines = self(*arguments, "output=json", **options).stdout.splitlines()
        return [json.loads(line) for line in lines]


@pytest.fixture
def cli():
    return Command()
