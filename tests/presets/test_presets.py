from pathlib import Path

import pytest

from support import right, run, sweep

PRESETS = Path(__file__).parents[2] / "conf" / "experiment"
FIRST_600 = ("part=train", "take=600", "sample=first", "test_size=0.4", "seed=42")


def directions(result):
    return [fold["metrics"]["accuracy"] for fold in result.folds]


@pytest.mark.parametrize("name", sorted(file.stem for file in PRESETS.glob("*.yaml")))
def test_each_preset_runs_with_one_command_and_reports_in_full(name, cli, request):
    needs_mnist = name.startswith("mnist")
    data = [f"path={request.getfixturevalue('mnist_path')}", "take=600"] if needs_mnist else []
    records = cli.json(f"experiment={name}", *data, "tracking=none", "report=true")
    assert {record["status"] for record in records} == {"finished"}
    (page,) = Path("runs").glob("*/report.html")
    assert "leaves out" not in page.read_text()


def test_iris_rule_picks_petal_length():
    result = run("experiment=iris_rule")
    assert (result.learned["column"], right(result)) == ("petal_length", (142, 150))


def test_iris_stumps_leaves_one_out_for_each_species():
    scores = {r.varied["positive"]: right(r)[0] for r in sweep("experiment=iris_stumps")}
    assert scores == {"setosa": 150, "versicolor": 111, "virginica": 137}


def test_iris_knn_gets_every_test_row_right():
    assert run("experiment=iris_knn").confusion["matrix"] == [[13, 0, 0], [0, 16, 0], [0, 0, 9]]


def test_line_ols_finds_the_line():
    learned = run("experiment=line_ols").learned
    assert [*learned["coef"], learned["intercept"]] == pytest.approx([1.9776566, -0.9033107])
    assert run("experiment=line_ols", "evaluator=loo").score == pytest.approx(0.9723289)


def test_gaussians_knn_separates_the_clouds():
    result = run("experiment=gaussians_knn")
    assert result.config["model"]["k"] == 7
    assert result.score == pytest.approx(0.99, abs=0.01)


def test_mnist_pixel_rule_picks_pixel_406(mnist_path):
    result = run("experiment=mnist_pixel_rule", path=mnist_path)
    assert (result.learned["feature"], right(result)) == (406, (2093, 2115))


def test_presets_take_overrides_like_any_run(mnist_path):
    swapped = run("experiment=mnist_svm_swap", *FIRST_600, path=mnist_path)
    assert directions(swapped) == [43 / 50, 70 / 74]
    results = sweep("experiment=mnist_knn_sweep", *FIRST_600, path=mnist_path)
    assert [right(r)[0] for r in results] == [101, 99, 93, 95, 91, 91, 90, 88, 87, 87]


@pytest.mark.slow
def test_mnist_svm_swap_scores_both_directions(mnist_path):
    result = run("experiment=mnist_svm_swap", path=mnist_path)
    assert directions(result) == pytest.approx([0.97474, 0.97276], abs=0.001)


@pytest.mark.slow
def test_mnist_features_compares_four_descriptions(mnist_path):
    results = sweep("experiment=mnist_features", path=mnist_path)
    scores = {result.varied["features"]: directions(result) for result in results}
    assert list(scores) == ["raw", "binarized", "rowcol", "edges"]
    assert [*scores["raw"], *scores["rowcol"], *scores["edges"]] == pytest.approx(
        [0.97474, 0.97276, 0.96434, 0.96093, 0.98415, 0.97260], abs=0.001
    )


@pytest.mark.slow
def test_mnist_knn_sweep_tries_k_from_4_to_40(mnist_path):
    results = sweep("experiment=mnist_knn_sweep", path=mnist_path)
    scores = {result.varied["k"]: right(result) for result in results}
    assert list(scores) == list(range(4, 41, 4))
    assert (scores[4], scores[20]) == ((4956, 5074), (4949, 5074))
