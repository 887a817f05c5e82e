"""Figures that were worked out independently with NumPy and scikit-learn."""

import numpy as np
import pytest

import mlcore
from mlcore.scoring.confusion import confused_pairs, worst_class
from support import right, run, sweep

FIRST_600 = ("part=train", "take=600", "sample=first")
FIRST_2000 = ("part=train", "take=2000", "sample=first")


@pytest.fixture
def mnist(mnist_path):
    return "dataset=mnist", f"path={mnist_path}"


def test_knn_gets_all_of_iris_right_with_seed_1(cli):
    (result,) = cli.json("model=knn", "k=5", "seed=1")
    assert result["metrics"]["accuracy"] == 1
    assert result["confusion"]["matrix"] == [[13, 0, 0], [0, 16, 0], [0, 0, 9]]


def test_the_rule_on_iris_picks_petal_length_and_classifies_new_flowers():
    result = run("variant=uci", "model=rule", "evaluator=resub", "save=true")
    assert result.learned["column"] == "petal_length"
    assert right(result) == (142, 150)
    flowers = np.array([(5.2, 3.1, 4.0, 1.2), (4.9, 2.5, 5.6, 2.0), (5.4, 3.2, 1.9, 0.4)])
    assert list(mlcore.predict(result, flowers)) == ["versicolor", "virginica", "setosa"]


def test_one_pixel_tells_0_from_1(mnist):
    selection = (*mnist, "part=test", "classes=[0,1]", "model=rule", "evaluator=resub")
    learned = run(*selection, "features=binarized")
    written = run(*selection, "rules=x406 > 128 -> 1; 0")
    assert learned.learned["feature"] == 406
    assert right(learned) == (2093, 2115)
    assert list(written.predictions.predicted) == list(learned.predictions.predicted)
    assert learned.predictions.row.min() >= 60000


@pytest.mark.parametrize(
    ("species", "stump", "resub", "loo"),
    [
        ("setosa", (2, 1.9, "reversed"), 150, 150),
        ("versicolor", (1, 2.9, "reversed"), 111, 111),
        ("virginica", (3, 1.7, "direct"), 144, 137),
    ],
)
def test_a_stump_for_each_species(species, stump, resub, loo):
    fitted, left_out = sweep("model=stump", "evaluator=resub,loo", f"positive={species}")
    (found,) = fitted.learned["stumps"]
    assert (found["feature"], found["threshold"], found["direction"]) == stump
    assert (right(fitted), right(left_out)) == ((resub, 150), (loo, 150))


def test_stumps_on_three_species():
    assert list(map(right, sweep("model=stump", "evaluator=resub,loo"))) == [(144, 150), (137, 150)]


def test_least_squares_on_the_line():
    fitted, left_out = sweep("dataset=line", "seed=42", "model=ols", "evaluator=resub,loo")
    assert fitted.learned["coef"] == pytest.approx([1.9776566], abs=1e-7)
    assert fitted.learned["intercept"] == pytest.approx(-0.9033107, abs=1e-7)
    assert left_out.metrics["r2"] == pytest.approx(0.9723289, abs=1e-7)


def test_knn_separates_the_gaussians():
    assert run("dataset=gaussians", "k=7").score == pytest.approx(0.99, abs=0.0101)


def test_knn_on_the_first_2000_digits(mnist):
    split = (*mnist, *FIRST_2000, "shuffle=false", "test_size=0.2")
    assert [result.score for result in sweep(*split, "k=1,3,5,7")] == [0.915, 0.9075, 0.895, 0.89]
    assert run(*split, "k=7", "metric=manhattan").score == 0.86
    assert run(*mnist, *FIRST_2000, "k=4", "evaluator=loo").score == 0.9055


def test_svm_on_a_few_3s_and_9s_in_both_directions(mnist):
    split = ("evaluator=swap", "test_size=0.4", "seed=42")
    result = run(*mnist, *FIRST_600, "classes=[3,9]", "model=svm", *split)
    assert [fold["metrics"]["accuracy"] for fold in result.folds] == [43 / 50, 70 / 74]


def test_knn_on_a_few_odd_digits(mnist):
    split = ("classes=[1,3,5,7,9]", "test_size=0.4", "seed=42")
    results = sweep(*mnist, *FIRST_600, *split, "k=range(4,41,4)")
    expected = [101, 99, 93, 95, 91, 91, 90, 88, 87, 87]
    assert list(map(right, results)) == [(count, 127) for count in expected]
    assert results[0].confusion["matrix"] == [
        [30, 0, 0, 1, 1],
        [4, 17, 0, 2, 1],
        [1, 5, 15, 0, 0],
        [5, 0, 0, 14, 3],
        [0, 0, 0, 3, 25],
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("features", "expected"),
    [("raw", [0.97474, 0.97276]), ("rowcol", [0.96434, 0.96093]), ("edges", [0.98415, 0.97260])],
)
def test_svm_on_all_3s_and_9s(mnist, features, expected):
    result = run(*mnist, "classes=[3,9]", "model=svm", "evaluator=swap", f"features={features}")
    assert [(fold["train"], fold["test"]) for fold in result.folds] == [
        (12080, 2019),
        (2019, 12080),
    ]
    scores = [fold["metrics"]["accuracy"] for fold in result.folds]
    assert scores == pytest.approx(expected, abs=0.001)


@pytest.mark.slow
def test_knn_on_all_odd_digits(mnist):
    found = [
        (right(result), worst_class(result.per_class)["label"], confused_pairs(result.confusion, 1))
        for result in sweep(*mnist, "classes=[1,3,5,7,9]", "k=4,20")
    ]
    assert found == [((4956, 5074), "9", [("3", "5", 31)]), ((4949, 5074), "7", [("1", "7", 29)])]


@pytest.mark.slow
def test_knn_on_all_of_mnist(cli, mnist):
    scores = [result["metrics"]["accuracy"] for result in cli.json("-m", *mnist, "k=range(4,41,4)")]
    assert scores == [
        0.9682,
        0.9670,
        0.9661,
        0.9632,
        0.9625,
        0.9608,
        0.9602,
        0.9588,
        0.9578,
        0.9560,
    ]


@pytest.mark.slow
def test_knn_on_all_of_fashion_mnist(fashion_path):
    assert run("dataset=fashion_mnist", f"path={fashion_path}", "k=4").score == 0.8577
