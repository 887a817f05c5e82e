"""The commands and programs in the manual run as printed."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^(?:\w+=\S+ )*(?:python -m )?mlcore (?:.*\\\n)*.*", re.MULTILINE)
FILE_NAME = re.compile(r"# (\S+\.(?:py|yaml))\n")


def steps(page):
    """In order: a file to save, a Python program, or a command. `text` blocks are only shown."""
    for language, body in BLOCK.findall(page.read_text()):
        if named := FILE_NAME.search("\n".join(body.split("\n")[:2]) + "\n"):
            yield "save", (Path(named[1]), body)
        elif language == "python":
            yield "python", body
        elif language == "sh":
            yield from (("shell", command) for command in COMMAND.findall(body))


@pytest.mark.slow
@pytest.mark.parametrize("page", [p for p in PAGES if any(steps(p))], ids=lambda page: page.stem)
def test_every_example_runs(page, mnist_path, shared_data, monkeypatch):
    monkeypatch.setenv("MNIST", str(mnist_path))
    for table in [*(shared_data / "tables").iterdir(), *(shared_data / "studies").iterdir()]:
        Path(table.name).symlink_to(table)
    program = ""
    for kind, step in steps(page):
        if kind == "save":
            path, body = step
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(body)
            continue
        if kind == "python":
            # A later block may use the names of an earlier one.
            program += step
        argv = [sys.executable, "-c", program] if kind == "python" else ["bash", "-c", step]
        done = subprocess.run(argv, capture_output=True, text=True)
        assert done.returncode == 0, f"{step}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_leads_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", BLOCK.sub("", page.read_text()))
    assert [target for target in targets if not (page.parent / target).exists()] == []
