"""Ways in which Windows differs, acted out here. Only Linux is really tested."""

import errno
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

from mlcore.commands import ui
from mlcore.tracking.process import MlflowProcess
from support import free_port, stored_runs, sweep


def test_a_rename_outlasts_a_virus_scanner(monkeypatch):
    replace, scanned = Path.replace, set()

    def held_at_first(source, target):
        if source not in scanned:
            scanned.add(source)
            raise PermissionError(errno.EACCES, "in use by another process")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", held_at_first)
    sweep("k=1,3")
    assert len(stored_runs()) == 2 < len(scanned)


def test_a_dead_pipe_is_reported_not_raised(monkeypatch):
    dead = Mock()
    dead.stdin.write.side_effect = OSError(errno.EINVAL, "Invalid argument")
    dead.stdout.readline.return_value = b""
    monkeypatch.setattr(subprocess, "Popen", Mock(return_value=dead))
    process = MlflowProcess()
    process.send("add", Path("run"))
    assert "stopped" in process.wait()[1]


def test_the_ui_is_a_child_process_whose_arguments_stay_whole(monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", Path("My Drive").absolute().as_uri())
    monkeypatch.setattr(ui, "sys", Mock(platform="win32", executable=sys.executable))
    monkeypatch.setattr(subprocess, "call", call := Mock(return_value=7))
    monkeypatch.delattr(os, "execve")
    assert ui.command(runs_dir=Path("runs").absolute(), port=free_port()) == 7
    assert "--log-level warning" in call.call_args.args[0]
