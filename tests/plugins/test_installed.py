"""Clean environments: the wheel, an install from git, and plugins installed beside the wheel."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parents[2]
UV = (sys.executable, "-m", "uv")


def call(*argv):
    inherited = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "VIRTUAL_ENV")}
    done = subprocess.run(list(map(str, argv)), capture_output=True, text=True, env=inherited)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@dataclass
class Environment:
    folder: Path

    @classmethod
    def holding(cls, folder, *packages):
        call(*UV, "venv", "--python", sys.executable, folder)
        call(*UV, "pip", "install", "--python", folder, "pip", *packages)
        return cls(folder)

    def run(self, program, *arguments):
        return call(self.folder / "bin" / program, *arguments)

    def records(self, *arguments):
        return list(map(json.loads, self.run("mlcore", *arguments, "output=json").splitlines()))


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    # By way of the source distribution, as a release is built.
    call(*UV, "build", "--python", sys.executable, "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session")
def clean(wheel, tmp_path_factory):
    return Environment.holding(tmp_path_factory.mktemp("clean") / "venv", wheel, "pytest")


@pytest.fixture
def install(clean):
    """Install a plugin for one test."""
    installed = []

    def install(distribution, *arguments):
        clean.run("pip", "install", *arguments)
        installed.append(distribution)

    yield install
    for distribution in installed:
        clean.run("pip", "uninstall", "--yes", distribution)


def assert_runs_the_main_job(environment):
    (record,) = environment.records("model=knn", "k=4")
    assert record["metrics"]["accuracy"] == pytest.approx(37 / 38)
    assert Path("runs/mlflow.db").is_file()
    assert environment.run("mlcore", "sync").startswith("Sent 0 runs")
    module = environment.run("python", "-c", "import mlcore; print(mlcore.__file__)")
    assert Path(module.strip()).is_relative_to(environment.folder)


def test_the_wheel_runs_the_main_job_from_another_folder(clean):
    assert_runs_the_main_job(clean)
    records = clean.records("-m", "model=knn,tree", "k=1,3", "tracking=none")
    assert [record["status"] for record in records] == ["finished"] * 3


def test_the_wheel_ships_its_types(clean):
    (package,) = clean.folder.glob("lib/*/site-packages/mlcore")
    assert (package / "py.typed").is_file()
    assert (package / "__init__.pyi").is_file()


def test_an_install_from_git_runs_the_main_job_from_another_folder(wheel, tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("this copy is no git repository")
    # uv fetches the dependencies in a fraction of pip's time.
    environment = Environment.holding(tmp_path / "venv", wheel)
    environment.run("pip", "uninstall", "--yes", "mlcore-experiments")
    environment.run("pip", "install", f"git+{ROOT.as_uri()}")
    assert_runs_the_main_job(environment)


@pytest.mark.parametrize(
    ("kind", "name", "grid"),
    [
        ("dataset", "moons", "noise=0.1,0.4"),
        ("features", "Poly_2", "degree=1,6 evaluator=loo"),
        ("model", "my-model", "alpha=0.1,1000"),
        ("evaluator", "lambda", "repeats=3,10"),
    ],
)
def test_a_scaffold_installs_passes_its_tests_and_sweeps_in_parallel(
    clean, install, kind, name, grid
):
    clean.run("mlcore", "new-plugin", name, "--kind", kind)
    install(f"mlcore-{name}", "-e", name)
    assert "2 passed" in clean.run("pytest", name)
    assert f"\n  {name} " in clean.run("mlcore", "--help")
    completed = clean.run("mlcore", "completion", "bash", f"line=mlcore {kind}=")
    assert f"{kind}={name}" in completed.split()
    first, second = clean.records("-m", f"{kind}={name}", *grid.split(), "jobs=2", "tracking=none")
    assert first["config"][kind]["name"] == name
    assert first["status"] == second["status"] == "finished"
    assert first["metrics"] != second["metrics"]


def test_the_example_plugin_passes_its_tests_and_works_through_the_command(clean, install):
    example = ROOT / "plugins" / "mlcore-example"
    install("mlcore-example", example)
    clean.run("pytest", "-p", "no:cacheprovider", example)
    provided = clean.records("plugins", "mlcore-example")
    assert [c["name"] for c in provided] == [
        "svmlight",
        "deskew",
        "svd_ridge",
        "forward",
        "median_error",
        "sorted_target",
    ]

    Path("line.svm").write_text("".join(f"{2 * x + 0.5} 1:{x} 2:{x % 3}\n" for x in range(40)))
    ridge = ["dataset=svmlight", "path=line.svm", "model=svd_ridge", "alpha=0.01,1"]
    records = clean.records("-m", *ridge, "evaluator=loo,forward", "jobs=2", "tracking=none")
    assert [record["metrics"]["r2"] > 0.99 for record in records] == [True] * 4
    (digits,) = clean.records("dataset=digits", "features=deskew", "tracking=none")
    assert digits["metrics"]["accuracy"] > 0.95
    assert digits["versions"]["mlcore-example"] == "0.1.0"
    assert len(Path("runs/journal.csv").read_text().splitlines()) == 1 + 5


def test_an_unsupported_python_is_named_before_any_dependency_is_sought():
    project = (ROOT / "pyproject.toml").read_text()
    Path("pyproject.toml").write_text(
        re.sub('requires-python = ".*"', 'requires-python = "<3"', project)
    )
    for name in ("hatch_build.py", "README.md"):
        shutil.copy(ROOT / name, name)
    done = subprocess.run(
        [sys.executable, "-m", "pip", "install", "--dry-run", "."], capture_output=True, text=True
    )
    assert done.returncode != 0
    assert "mlcore requires Python <3, not 3." in done.stderr
