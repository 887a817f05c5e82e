"""The options that the table reader's messages recommend work as they are typed."""

import os
from pathlib import Path

import pytest

import mlcore
from support import run, sweep


@pytest.fixture
def table():
    rows = (f"{n % 7 + 1},{100 + n}\t{n % 3}\t{(n % 7 + 1) // 4}\n" for n in range(40))
    Path("t.tsv").write_text("size\tcount\tgrade\n" + "".join(rows))
    return "dataset=table", "path=t.tsv"


@pytest.mark.slow
def test_a_decimal_comma_needs_no_quotes(cli, table):
    assert "decimal=," in cli(*table, "tracking=none", status=2).stderr
    (saved,) = cli.json(*table, "decimal=,", "model=stump", "save=true", "tracking=none")
    assert 4 < mlcore.component("dataset", "table", path="t.tsv", decimal=",").X[3, 0] < 5
    assert saved["config"]["dataset"]["decimal"] == ","
    assert len(cli("predict", saved["id"], "t.tsv", "decimal=,").stdout.splitlines()) == 41
    assert [r.config["dataset"]["decimal"] for r in sweep(*table, "decimal=,", "k=1,3")] == [
        ","
    ] * 2


def test_a_model_for_numbers_says_how_to_read_whole_numbers_as_amounts(table):
    with pytest.raises(mlcore.InputError, match="task=regression"):
        run(*table, "decimal=,", "model=ols")
    assert run(*table, "decimal=,", "model=ols", "task=regression").data["task"] == "regression"


def test_a_column_cannot_be_both_dropped_and_kept(table):
    with pytest.raises(mlcore.InputError, match="count is in both drop and keep"):
        run(*table, "decimal=,", "drop=count", "keep=1")


def test_a_path_that_no_record_could_hold_is_refused_before_the_work():
    with pytest.raises(mlcore.InputError, match="not valid UTF-8"):
        run("dataset=table", path=os.fsdecode(b"caf\xe9.csv"))
