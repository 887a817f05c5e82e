"""What a message or the manual tells users to type works in zsh, the shell of every Mac."""

import ast
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.config.overrides import Override
from mlcore.parameters.spelling import shell_argument

TEXT = st.text("ab01 ,'\"[]()=${}é\\!*~`<", min_size=1) | st.sampled_from(["null", "range(3)"])


@pytest.mark.skipif(not shutil.which("zsh"), reason="zsh is not installed")
@given(TEXT | st.lists(TEXT, min_size=1, max_size=3))
def test_a_suggested_argument_gives_its_value_back(value):
    script = f"printf %s {shell_argument('drop', value)}"
    typed = subprocess.run(["zsh", "-fc", script], capture_output=True, text=True, check=True)
    annotation = list[str] if isinstance(value, list) else str | None
    for sweeping in (False, True):
        assert Override.parse(typed.stdout).values(annotation, sweeping) == [value]


def test_only_what_needs_quotes_gets_them():
    assert shell_argument("target", "price") == "target=price"
    assert shell_argument("drop", ["a", "b"]) == "'drop=[a,b]'"
    assert shell_argument("drop", ["a b"]) == "\"drop=['a b']\""


ROOT = Path(__file__).parents[2]
QUOTED = re.compile(r"""(?<![\w=\[,])(?:'[^'\n]*'|"[^"\n]*")""")
# A list, a mapping or a sweep function after a key. Python's have quotes or spaces inside.
VALUES = (r"""\[[^\]\s'"]*]""", r"\{\w+:\S*}", r"(?:range|glob|choice|tag|interval)\(\S*\)")
NEEDS_QUOTES = re.compile(rf"(?<![\w(.])[a-zA-Z][\w.]*=(?:{'|'.join(VALUES)})")


def messages(file):
    """The texts in a module's code, with X for whatever an f-string fills in."""
    tree = ast.parse(file.read_text())
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    parts = {p for node in ast.walk(tree) if isinstance(node, ast.JoinedStr) for p in node.values}
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            yield "".join(p.value if isinstance(p, ast.Constant) else "X" for p in node.values)
        # A command's docstring is its help.
        is_shown = node not in docstrings or file.parent.name == "commands"
        if isinstance(node, ast.Constant) and node not in parts and is_shown:
            yield str(node.value)


def manual(file):
    """A page's lines, less its Python."""
    text = re.sub(r"(?ms)^```(python|yaml).*?^```", "", file.read_text())
    return re.sub(r"`[\w.@]+\([^`]*`", "", text).splitlines()


def unquoted(text):
    return NEEDS_QUOTES.findall(QUOTED.sub("", text))


def test_the_search_tells_quoted_from_unquoted():
    assert unquoted("Add drop=[a,b] or `k=range(3)`, if it's so") == ["drop=[a,b]", "k=range(3)"]
    assert unquoted("""It's 'drop=[a,b]' or "drop=['a b']", in Python k=[1, 3]""") == []


def test_no_message_or_page_suggests_an_unquoted_override():
    sources = [file for folder in ("mlcore", "plugins") for file in (ROOT / folder).rglob("*.py")]
    pages = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md"), *(ROOT / "plugins").rglob("*.md")]
    found = [
        f"{file.relative_to(ROOT)}: {override}"
        for file in [*sources, *pages]
        for text in (messages(file) if file.suffix == ".py" else manual(file))
        for override in unquoted(text)
    ]
    assert not found, "\n".join(found)
