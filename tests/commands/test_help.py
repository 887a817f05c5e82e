import subprocess
import sys
from pathlib import Path

import pytest

from mlcore.commands import COMMANDS
from mlcore.components.discovery import load_plugins
from mlcore.config.settings import TOP_LEVEL
from mlcore.data.selection import SELECT
from mlcore.parameters.parameter import KINDS


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def test_help_lists_every_command_option_and_key(cli):
    text = cli("--help").stdout
    registry = load_plugins().registry
    for name in [*COMMANDS, *(c.name for k in (*KINDS, "metric") for c in registry.components(k))]:
        assert f"\n  {name} " in text
    for key in [*TOP_LEVEL.settings, *SELECT.settings]:
        assert f"\n  {key}=" in text
    assert "k=5" in text
    assert "kernel=" not in text


def test_help_shows_the_parameters_of_the_named_components(cli):
    text = cli("model=svm,forest", "-h").stdout
    assert "kernel=linear" in text
    assert "n_estimators=100" in text
    assert "metric=euclidean" not in text
    assert "Did you mean svm?" in cli("model=svn", "-h", status=2).stderr


def test_help_shows_the_users_own_files_even_a_faulty_one(cli):
    preset = (
        "# @package _global_\n# My study.\ndefaults:\n  - override /model: svm\nmodel: {C: 7}\n"
    )
    write("conf/experiment/study.yaml", preset)
    write("more/dataset/faulty.yaml", "# Not finished.\nname: [")
    text = cli("experiment=study", "dataset=faulty", "--config-dir=more", "--help").stdout
    assert "My study." in text
    assert "Not finished." in text
    assert "C=7" in text


def test_help_imports_nothing_slow():
    argv = [sys.executable, "-X", "importtime", "-m", "mlcore", "--help"]
    log = subprocess.run(argv, capture_output=True, text=True, check=True).stderr
    imported = {line.split("|")[-1].strip().partition(".")[0] for line in log.splitlines()}
    assert "mlcore" in imported
    assert not imported & {"hydra", "omegaconf", "scipy", "sklearn", "pandas", "mlflow"}


@pytest.mark.parametrize("name", ["compare", "rerun", "plugins", "new-plugin", "completion"])
def test_a_command_explains_itself(cli, name):
    assert cli(name, "--help").stdout.startswith(f"Usage: mlcore {name}")
