"""The command in a report, pasted into a shell, gives the same runs."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import mlcore
from reading import Report
from support import run, stored_runs, sweep


def offered():
    return [block.text for block in Report().page.sections["Reproduce"] if hasattr(block, "text")]


def paste(command):
    program = f'mlcore() {{ {shlex.quote(sys.executable)} -m mlcore "$@" tracking=none; }}'
    before = len(stored_runs())
    subprocess.run(["bash", "-c", f"{program}; {command}"], check=True, capture_output=True)
    return stored_runs()[before:]


def assert_reproduced(*results):
    command = offered()[0]
    assert "rerun" not in command
    assert [outcome(again) for again in paste(command)] == [outcome(r) for r in results]


def outcome(result):
    return result.config, (result.dir / "predictions.csv").read_text()


@pytest.mark.parametrize(
    "overrides",
    [
        ["experiment=iris_rule", "take=1.0", "seed=3"],
        ["dataset=gaussians", "decision_threshold=0.2", "rank_by=f1", "calibrate=sigmoid"],
        ["model=forest", "params.n_estimators=3", "params.max_features=sqrt"],
        ["dataset=wine", "steps=[standard,{name:pca,n_components:2}]", "features=chain"],
        ["dataset=wine", "tune.k=[1,3]", "tune.evaluator.folds=3", "classes=class_0,class_2"],
    ],
)
def test_a_run_is_reproduced(overrides):
    assert_reproduced(run(*overrides))


def test_text_that_a_shell_or_hydra_would_obey_is_reproduced():
    path, labels = Path("it's $(my), data.csv"), ["<=50K", "null", "a, 'b'"]
    lines = [f"{row};{labels[row % 3]}" for row in range(30)]
    path.write_text("\n".join(["x;${y}", *lines]))
    options = {"sep": ";", "target": "${y}", "keep": ["x"], "missing": ["?"]}
    assert_reproduced(run(dataset="table", path=path, classes=labels, positive="null", **options))


def test_defaults_that_a_local_config_changes_are_spelled_out():
    Path("conf/model").mkdir(parents=True)
    Path("conf/model/knn.yaml").write_text("k: 9\n")
    assert_reproduced(run("k=5"))


def test_a_tuned_parameter_that_a_file_also_sets_is_left_to_the_tuning():
    Path("conf/model").mkdir(parents=True)
    Path("conf/model/wide.yaml").write_text("name: knn\nk: 25\n")
    result = run("model=wide", "tune.k=[1,3]")
    (again,) = paste(offered()[0])
    assert "tune.model.k" in offered()[0]
    assert (again.tuned, again.metrics) == (result.tuned, result.metrics)


@pytest.mark.parametrize(
    ("overrides", "values"),
    [
        (["experiment=iris_stumps", "evaluator=resub"], {}),
        ([], {"k": range(1, 3), "features": ["raw", "pca"], "classes": ["setosa", "virginica"]}),
        ([], {"classes": [["setosa", "virginica"], ["versicolor", "virginica"]], "k": [3]}),
    ],
)
def test_a_sweep_is_reproduced(overrides, values):
    assert_reproduced(*sweep(*overrides, **values))


def test_a_sweep_whose_preset_is_gone_offers_only_rerun():
    Path("conf/experiment").mkdir(parents=True)
    (preset := Path("conf/experiment/mine.yaml")).write_text("# @package _global_\nseed: 4\n")
    sweep("experiment=mine", "k=1,3")
    preset.unlink()
    (command,) = offered()
    assert [again.config["seed"] for again in paste(command)] == [4, 4]


@pytest.mark.slow
def test_data_from_python_is_reproduced_in_python():
    data = mlcore.component("dataset", "wine")
    result = run(data=data, k=3, evaluator="kfold")
    (call,) = offered()
    script = f"import mlcore; data = mlcore.component('dataset', 'wine'); print({call}.metrics)"
    shown = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert shown == f"{result.metrics}\n"
