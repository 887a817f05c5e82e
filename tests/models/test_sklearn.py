import sys
from pathlib import Path

import numpy as np
import pytest

import mlcore


def build(estimator, **parameters):
    return mlcore.component("model", "sklearn", estimator=estimator, **parameters)


@pytest.mark.parametrize(
    ("name", "task", "expected"),
    [
        ("sklearn.naive_bayes.GaussianNB", "classification", "GaussianNB"),
        ("GaussianNB", "classification", "GaussianNB"),
        ("RandomForest", "regression", "RandomForestRegressor"),
        ("Ridge", "regression", "Ridge"),
        ("sklearn.tree.DecisionTree", "classification", "DecisionTreeClassifier"),
    ],
)
def test_a_class_is_found_by_path_by_name_or_by_task(name, task, expected):
    assert type(build(name, task=task)).__name__ == expected


def test_params_and_the_seed_reach_the_estimator():
    tree = build("DecisionTree", params={"max_depth": 2}, seed=7)
    assert (tree.max_depth, tree.random_state) == (2, 7)


def test_parameters_that_name_classes_use_the_labels():
    classes = ("1", "2")
    weighted = build("SVC", params={"class_weight": {1: 9, "2": 1}}, classes=classes)
    assert weighted.class_weight == {0: 9, 1: 1}
    assert build("Dummy", params={"constant": 1}, classes=classes).constant == 0


def test_an_estimator_of_another_package_is_built(tmp_path, monkeypatch):
    source = "from sklearn.dummy import DummyClassifier\nclass Guess(DummyClassifier): pass"
    (tmp_path / "other_package.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    assert type(build("other_package.Guess")).__module__ == "other_package"


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("GausianNB", {}, "Did you mean GaussianNB"),
        ("sklearn.tree.DecisionTreeClasifier", {}, "Did you mean DecisionTreeClassifier"),
        ("sklearn.absent.Model", {}, "cannot be imported"),
        (".Model", {}, "no such class"),
        ("..tree.Model", {}, "holds no estimators"),
        ("StandardScaler", {}, "not an estimator class that predicts"),
        ("sklearn.datasets.load_iris", {}, "not an estimator class"),
        ("KMeans", {}, "is a clusterer"),
        ("LinearRegression", {}, "is a regressor"),
        ("SVC", {"task": "regression"}, "is a classifier"),
        ("SVC", {"params": {"kernal": "rbf"}}, "Did you mean kernel"),
        ("SVC", {"params": {"C": -1}}, "'C' parameter"),
        ("VotingClassifier", {}, "required positional argument"),
    ],
)
def test_what_cannot_serve_is_refused(name, parameters, message):
    with pytest.raises(mlcore.InputError, match=message):
        build(name, **parameters)


@pytest.mark.parametrize(
    ("name", "params"),
    [("os.mkdir", {"path": "made"}), ("io.FileIO", {"file": "made", "mode": "w"})],
)
def test_nothing_but_an_estimator_is_called(name, params):
    with pytest.raises(mlcore.InputError):
        build(name, params=params)
    assert not Path("made").exists()


@pytest.mark.parametrize("module", ["this", "a_tool.__main__"])
def test_modules_that_act_on_import_are_not_imported(module, tmp_path, monkeypatch):
    (tmp_path / "a_tool").mkdir()
    (tmp_path / "a_tool" / "__main__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(mlcore.InputError, match="holds no estimators"):
        build(f"{module}.Model")
    assert module not in sys.modules


@pytest.mark.parametrize(
    ("overrides", "features"),
    [
        (["estimator=Lasso"], "standard"),
        (["estimator=sklearn.svm.SVR"], "standard"),
        (["estimator=DecisionTree"], "raw"),
        (["estimator=Lasso", "scale_matters=false"], "raw"),
    ],
)
def test_columns_are_scaled_for_the_classes_that_need_it(overrides, features):
    X = np.random.default_rng(0).normal(size=(20, 2)) * [1, 1000]
    data = mlcore.make_dataset(X, X[:, 0], mixed_units=True)
    result = mlcore.run("model=sklearn", *overrides, "tracking=none", data=data)
    assert result.config["features"]["name"] == features
    assert any("model=svm" in note for note in result.notes) == ("SVR" in overrides[0])
