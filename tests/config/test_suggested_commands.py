"""What a message or the manual tells users to type works in zsh, the shell of every Mac."""

import shutil
import subprocess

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
