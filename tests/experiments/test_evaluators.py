import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection
from sklearn.datasets import load_diabetes, load_wine
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mlcore
from support import run


def splits(name, data, **parameters):
    evaluation = mlcore.component("evaluator", name, data=data, seed=3, **parameters)
    return [(split.train.tolist(), split.test.tolist()) for split in evaluation.splits]


@pytest.fixture
def wine():
    return mlcore.component("dataset", "wine")


@pytest.fixture
def parted():
    return mlcore.make_dataset(np.arange(40.0), np.arange(40) % 2, is_test=np.arange(40) >= 30)


@pytest.mark.parametrize("size", [0.25, 0.4, 17])
@pytest.mark.parametrize("stratify", [False, True])
def test_holdout_is_train_test_split(wine, size, stratify):
    expected = model_selection.train_test_split(
        list(range(len(wine))),
        test_size=size,
        random_state=3,
        stratify=wine.y if stratify else None,
    )
    assert splits("holdout", wine, test_size=size, stratify=stratify) == [tuple(expected)]


def test_kfold_is_repeated_stratified_kfold(wine):
    oracle = model_selection.RepeatedStratifiedKFold(n_splits=4, n_repeats=3, random_state=3)
    expected = [(a.tolist(), b.tolist()) for a, b in oracle.split(wine.X, wine.y)]
    assert splits("kfold", wine, folds=4, repeats=3) == expected


@pytest.mark.parametrize(
    ("evaluator", "cv"),
    [
        ("kfold", model_selection.StratifiedKFold(5, shuffle=True, random_state=0)),
        ("loo", model_selection.LeaveOneOut()),
    ],
)
def test_scaled_knn_equals_a_scikit_learn_pipeline(evaluator, cv):
    result = run("dataset=wine", f"evaluator={evaluator}")
    X, y = load_wine(return_X_y=True)
    pipeline = make_pipeline(StandardScaler(), KNeighborsClassifier())
    expected = np.array(result.data["classes"])[
        model_selection.cross_val_predict(pipeline, X, y, cv=cv)
    ]
    assert result.config["features"]["name"] == "standard"
    assert list(result.predictions.predicted) == list(expected[result.predictions.row])


def test_regression_folds_are_pooled():
    result = run("dataset=diabetes", "model=ols", "evaluator=kfold")
    X, y = load_diabetes(return_X_y=True)
    cv = model_selection.KFold(5, shuffle=True, random_state=0)
    expected = model_selection.cross_val_predict(LinearRegression(), X, y, cv=cv)
    assert result.metrics["rmse"] == pytest.approx(np.sqrt(np.mean((y - expected) ** 2)))


def test_own_parts_are_used_unless_a_new_split_is_asked_for(parted):
    own = (list(range(30)), list(range(30, 40)))
    assert splits("holdout", parted) == [own]
    assert splits("swap", parted) == [own, own[::-1]]
    assert splits("resub", parted) == [(own[0], own[0])]
    assert not any("merged" in note for note in run(data=parted).notes)
    for override in ("test_size=0.5", "evaluator=kfold", "evaluator=loo"):
        assert any("merged" in note for note in run(override, data=parted).notes)


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_a_group_stays_in_one_fold_and_is_no_input(task):
    random = np.random.default_rng(0)
    clinic = random.choice(list("abcdefgh"), 80)
    frame = pd.DataFrame({"clinic": clinic, "x": random.normal(size=80), "y": np.arange(80) % 2})
    result = run("evaluator=kfold", "groups=clinic", data=frame, task=task)
    folds = pd.Series(result.predictions.fold).groupby(clinic[result.predictions.row]).nunique()
    assert set(folds) == {1}
    assert result.data["columns"] == ["x"]


@pytest.mark.parametrize("model", ["knn", "svm", "stump", "rule", "baseline"])
@pytest.mark.parametrize("evaluator", ["holdout", "swap", "loo", "kfold", "resub", "curve"])
def test_a_class_with_one_row_crashes_nothing(evaluator, model):
    X, y = np.random.default_rng(0).normal(size=(80, 2)), ["a"] * 40 + ["b"] * 37 + ["c", "c", "d"]
    stratify = ["stratify=true"] if evaluator in ("holdout", "swap") else []
    result = run(f"evaluator={evaluator}", f"model={model}", *stratify, data=(X, y))
    assert result.confusion["labels"] == ["a", "b", "c", "d"]
    assert 0 <= result.score <= 1


def test_a_curve_grows_nested_training_sets_and_headlines_the_largest(wine):
    found = splits("curve", wine, sizes=[10, 0.5, 1.0], folds=2)
    assert [len(train) for train, _ in found] == [10, 10, 44, 44, 89, 89]
    assert set(found[0][0]) < set(found[2][0]) < set(found[4][0])
    result = run("evaluator=curve", "sizes=[10,1.0]", "folds=2", data=wine)
    assert len(result.predictions) == len(wine)
    assert result.score == pytest.approx(
        np.mean([f["metrics"]["accuracy"] for f in result.folds[2:]])
    )


def test_a_split_with_one_class_to_train_on_predicts_it():
    result = run("model=logistic", "take=52", "sample=first", "shuffle=false")
    assert set(result.predictions.predicted) == {"setosa"}
    assert any("one class" in note for note in result.notes)


def test_written_rules_see_category_codes_only_under_raw_features():
    frame = pd.DataFrame({"colour": ["red", "blue", "green"] * 4, "y": ["a", "b", "b"] * 4})
    rules = ("model=rule", "rules=colour == red -> a; b", "evaluator=resub")
    assert run(*rules, data=frame).score == 1
    with pytest.raises(mlcore.InputError, match="no column 'colour'"):
        run(*rules, "features=binarized", "threshold=0.5", data=frame)
