import runpy
from pathlib import Path

import pytest

import mlcore
from mlcore import testing
from mlcore.components.discovery import load_plugins
from mlcore.parameters.parameter import KINDS
from mlcore.scaffold import create_project
from support import run


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", ["my-Thing_2", "class", "mlcore"])
def test_a_scaffold_conforms_and_runs_with_the_other_defaults(kind, name, monkeypatch):
    source = create_project(name, kind, Path(), load_plugins().registry)
    monkeypatch.setenv("MLCORE_PLUGINS", str(source))
    getattr(testing, f"check_{kind}")(name)
    result = run(f"{kind}={name}")
    assert result.config[kind]["name"] == name
    assert result.score > 0.6


@pytest.mark.parametrize("kind", ["metric", "check", "section"])
def test_the_other_scaffolds_pass_their_own_tests(kind, monkeypatch, tmp_path):
    source = create_project("my-own", kind, Path(), load_plugins().registry)
    monkeypatch.setenv("MLCORE_PLUGINS", str(source))
    defined = runpy.run_path("my-own/tests/test_mlcore_my_own.py")
    tests = [test for name, test in defined.items() if name.startswith("test_")]
    assert tests
    for test in tests:
        test(*[tmp_path][: test.__code__.co_argcount])


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        *(
            (name, "cannot name a plugin")
            for name in ("", "2d", "a b", "../up", "a-", "é", "a" * 61)
        ),
        ("null", "as a value"),
        ("knn", "model=knn already exists"),
        ("forest", "model=forest already exists"),
        ("builtin", "already installed"),
        ("Experiments", "already installed"),
    ],
)
def test_a_name_that_would_not_work_is_refused_before_anything_is_written(name, reason):
    with pytest.raises(mlcore.InputError, match=reason):
        create_project(name, "model", Path(), load_plugins().registry)
    assert not any(Path().iterdir())


def test_an_existing_folder_is_left_alone(cli):
    assert "mlcore -m model=mine" in cli("new-plugin", "mine").stdout
    source = Path("mine/src/mlcore_mine/__init__.py")
    source.write_text("my work")
    assert "already exists" in cli("new-plugin", "mine", "--kind", "dataset", status=2).stderr
    assert source.read_text() == "my work"


def test_an_unknown_kind_lists_the_kinds(cli):
    refusal = cli("new-plugin", "mine", "--kind", "plot", status=2)
    assert "dataset, features, model, evaluator, metric, check or section" in refusal.stderr
