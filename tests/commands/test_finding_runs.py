"""`name=`, `mlcore runs` and `mlcore show`."""

from pathlib import Path

import pytest

import mlcore
from support import run, sweep


def test_a_name_stands_for_its_latest_run_or_sweep():
    run("name=pilot study", "k=1")
    latest = run("name=pilot study", "k=3", "save=true")
    grid = sweep("name=grid", "k=5,7")
    standings = mlcore.compare("pilot study", "grid").standings
    assert {s.result.id for s in standings} == {latest.id, *(result.id for result in grid)}
    assert mlcore.predict("pilot study", values=[5, 3.4, 1.5, 0.2]).tolist() == ["setosa"]
    with pytest.raises(mlcore.InputError, match="Did you mean grid"):
        mlcore.compare("gird")


def test_a_resumed_run_answers_to_its_new_name():
    first = run()
    named = run("resume=true", "name=final")
    assert run("resume=true", "name=final").id == named.id
    assert [s.result.id for s in mlcore.compare("final", first).standings].count(named.id) == 1


def test_show_prints_what_the_command_printed_and_runs_lists_each_command(cli):
    assert "no runs" in cli("runs").stderr
    lone = cli("name=first", "tracking=none").stdout
    swept = cli("-m", "k=1,3", "tracking=none").stdout
    assert [cli("show", "first").stdout, cli("show").stdout] == [lone, swept]
    assert [record["name"] for record in cli.json("runs")] == ["first", "sweep k=1,3"]
    assert len(cli.json("show")) == 2


def test_a_presets_sweep_is_listed_by_the_preset_and_the_file(cli):
    Path("my data.csv").write_text("x,y\n" + "1,a\n2,b\n" * 20)
    data = ("dataset=table", "path=my data.csv", "tracking=none")
    cli("experiment=leaderboard", "model=tree,stump", *data)
    (record,) = cli.json("runs")
    assert record["name"] == "sweep experiment=leaderboard model=tree,stump on my data.csv"
