"""A setting takes effect, is refused, or is named in a note: none is silently passed over."""

from pathlib import Path

import numpy as np
import pytest

import mlcore
from support import run, sweep


def write(name, text):
    path = Path("conf", f"{name}.yaml")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"# @package _global_\n{text}" if "experiment" in name else text)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("k=3 tune.k=[1,5]", "k is set, and tune.k chooses it too"),
        ("model.k=1,3 tune.k=[1,5]", "model.k is set"),
        ("model=tree params.max_depth=2 tune.params.max_depth=[1,5]", "Keep one"),
        ("tune.evaluator=loo", "nothing to tune"),
        ("tune={k:[1,3]}", "tune is a section"),
    ],
)
def test_settings_that_cannot_take_effect_are_refused(line, message):
    with pytest.raises(mlcore.InputError, match=message):
        sweep(*line.split())


def test_a_value_on_the_command_line_wins_over_a_presets_tuning():
    write("experiment/tuned", "tune: {k: [1, 3], weights: [uniform, distance]}")
    result = run("experiment=tuned", "k=7")
    assert (result.config["model"]["k"], list(result.tuned[0])) == (7, ["model.weights"])


def test_tuning_on_the_command_line_wins_over_a_presets_grid():
    write("experiment/grid", "hydra: {sweeper: {params: {k: '1,3'}}}")
    (result,) = sweep("experiment=grid", "tune.k=[5,7]")
    assert result.tuned[0]["model.k"] in (5, 7)


def test_a_presets_grid_needs_an_owner_unless_its_component_is_replaced():
    write("experiment/grid", "hydra: {sweeper: {params: {C: '1,3'}}}")
    with pytest.raises(mlcore.InputError, match="C belongs to model=logistic or model=svm"):
        sweep("experiment=grid")
    assert len(sweep("experiment=grid", "model=svm,stump")) == 3


def test_a_users_file_wins_over_a_shipped_one():
    write("experiment/iris_knn", "seed: 3")
    assert run("experiment=iris_knn").config["seed"] == 3


def test_a_config_folder_must_exist(cli):
    assert "no such folder" in cli("--config-dir", "nowhere", status=2).stderr


def test_a_file_given_as_the_dataset_is_pointed_to_the_table():
    Path("mine.csv").touch()
    with pytest.raises(mlcore.InputError, match=r"dataset=table path=mine\.csv"):
        run("dataset=mine.csv")


@pytest.mark.parametrize("line", ["gamma=0.1", "kernel=rbf degree=2", "coef0=1", "epsilon=1"])
def test_an_svm_parameter_without_effect_is_noted(line):
    (note,) = run("model=svm", *line.split()).notes
    assert note.startswith(f"{line.split()[-1].partition('=')[0]} has no effect")


def test_svm_parameters_that_take_effect_are_not_noted():
    assert run("model=svm", "kernel=poly", "gamma=0.1", "degree=2", "coef0=1").notes == []


def test_stratify_on_a_datasets_own_parts_is_noted():
    rows = np.arange(40)
    data = mlcore.make_dataset(np.sin(rows), rows % 2, is_test=rows >= 30)
    assert "no effect" in run("stratify=true", data=data).notes[0]
