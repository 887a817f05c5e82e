import os
import pty
import select
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from conftest import present
from mlcore.commands.suggestions import complete
from support import add_plugin, run

SHELLS = {
    "bash": (["--norc"], 'eval "$(mlcore completion bash)"'),
    "zsh": (["-f"], 'autoload compinit; compinit -u -D; eval "$(mlcore completion zsh)"'),
    "fish": (["--no-config", "--private"], "mlcore completion fish | source"),
}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("mlcore re", ["report", "report=", "rerun", "resume="]),
        ("mlcore k=3 re", ["report=", "resume="]),
        ("mlcore model=s", ["model=sklearn", "model=stump", "model=svm"]),
        ("mlcore -m model=svm,knn,f", ["model=svm,knn,forest"]),
        ("mlcore metric=", ["metric=euclidean", "metric=manhattan"]),
        ("mlcore ker", []),
        ("mlcore model=knn,svm ker", ["kernel="]),
        ("mlcore model.we", ["model.weights="]),
        ("mlcore tune.k", ["tune.k="]),
        ("mlcore save=", ["save=false", "save=true"]),
        ("mlcore --mu", ["--multirun"]),
        ("mlcore dataset=table path=", []),
        ("mlcore new-plugin mine --kind d", ["dataset"]),
        ("mlcore compare output=j", ["output=json"]),
        ("mlcore plugins kn", ["knn"]),
    ],
)
def test_completions_follow_the_line(line, words):
    assert complete(line) == words


def test_run_ids_complete():
    result = run(runs_dir="kept")
    assert complete("mlcore rerun runs_dir=kept 2") == [result.id]


def test_a_plugins_options_and_values_complete(monkeypatch):
    source = """
        from typing import Literal
        import mlcore

        def mine(mood: Literal["calm", "wild", "$(date)"] = "calm"): ...

        @mlcore.hookimpl
        def register_models(register):
            register(mine)
    """
    add_plugin(monkeypatch, source)
    assert complete("mlcore model=mi") == ["model=mine"]
    assert complete("mlcore model=mine mood=") == ["mood=calm", "mood=wild"]


def test_an_unknown_shell_is_refused(cli):
    assert "bash, zsh, fish" in cli("completion", "csh", status=2).stderr


@pytest.mark.parametrize("shell", SHELLS)
def test_the_tab_key_completes_in_a_real_shell(shell, tmp_path):
    present(Path(shutil.which(shell) or shell))
    # Stands in for the console script, and records any line that is run rather than completed.
    program = tmp_path / "mlcore"
    program.write_text(
        f'#!/bin/sh\n[ "$1" = completion ] && exec "{sys.executable}" -m mlcore "$@"\n'
        'echo "$@" > line; echo "line $((6 * 7))"\n'
    )
    program.chmod(0o755)
    Path("flowers.csv").touch()
    flags, load = SHELLS[shell]
    path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "HOME": str(tmp_path), "TERM": "dumb"}
    terminal, inner = pty.openpty()
    with subprocess.Popen(
        [shell, *flags, "-i"], env=environment, preexec_fn=lambda: os.login_tty(inner)
    ) as process:
        try:
            os.write(terminal, f"{load}\nmlcore mod\tknn,sv\tkern\tr\tpath=flo\t\n".encode())
            screen = b""
            while b"line 42" not in screen:
                assert select.select([terminal], [], [], 60)[0], screen
                screen += os.read(terminal, 4096)
        finally:
            process.kill()
            os.close(terminal)
            os.close(inner)
    assert Path("line").read_text() == "model=knn,svm kernel=rbf path=flowers.csv\n"
