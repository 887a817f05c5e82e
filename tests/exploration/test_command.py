import subprocess
import sys
from pathlib import Path

import pytest

import mlcore
from mlcore.components.discovery import load_plugins
from mlcore.exploration.options import Options


def test_explore_prints_tables_and_says_where_its_page_is(cli):
    shown = cli("explore", "dataset=digits", "classes=1,7", "rows=1", "focus=1").stdout
    assert "Row 1, digit 1" in shown
    assert "Against the mean 1" in shown
    assert shown.endswith(f"The page is in {Path('runs/explore.html')}\n")
    assert "Mean images" in Path("runs/explore.html").read_text()


def test_only_an_earlier_page_of_explore_is_replaced(cli):
    page = mlcore.explore().save("mine.html")
    mlcore.explore("dataset=wine", page=page)
    assert "proline" in page.read_text()
    page.write_text("my own notes")
    assert "page=" in cli("explore", "page=mine.html", status=2).stderr
    assert page.read_text() == "my own notes"


def test_a_preset_that_sweeps_the_data_says_which_is_shown():
    found = mlcore.explore("experiment=iris_stumps")
    assert list(found.labels) == ["rest", "setosa"]
    assert "first job" in found.notes[0]


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["rows=150"], "row 150 is not among the selected rows, which lie from 0 to 149"),
        (["classes=virginica", "rows=2"], "Row 2 of the selection is 102"),
        (["rows=range(60)"], "rows has 60 values; give at most 50"),
        (["focus=setsa"], "Did you mean setosa"),
        (["columns=petal"], "columns: there is no column 'petal'"),
        (["distance=cosine"], "euclidean or manhattan"),
        (["features=raw,pca"], "several values"),
    ],
)
def test_a_mistake_is_named(overrides, message):
    with pytest.raises(mlcore.InputError, match=message):
        mlcore.explore(*overrides)


def test_no_option_hides_a_parameter_of_a_built_in_component():
    registry = load_plugins().registry
    components = [c for kind in ("dataset", "features") for c in registry.components(kind)]
    assert not Options.__annotations__.keys() & {name for c in components for name in c.settings}


def test_what_draws_nothing_imports_neither_matplotlib_nor_jinja():
    script = (
        "import sys, mlcore; from mlcore.commands.experiment import run_experiment as command; "
        "command(['importance=true', 'tracking=none']); "
        "command(['-m', 'k=1,3', 'tracking=none']); str(mlcore.explore(points=9)); "
        "print({'matplotlib', 'jinja2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("set()\n")
