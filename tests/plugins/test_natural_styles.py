"""Plugins written the way that comes naturally work, or are told what to change."""

import os
from pathlib import Path

import pytest
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import SGDClassifier
from sklearn.model_selection import KFold, cross_val_predict, train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import mlcore
from support import add_plugin, run, sweep

PLUGIN = """
from __future__ import annotations

import dataclasses, enum, functools
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import SGDClassifier
from sklearn.model_selection import KFold
from sklearn.preprocessing import MinMaxScaler

import mlcore

if TYPE_CHECKING:
    from pandas import DataFrame

class Mode(enum.Enum):
    FAST = "f"
    SLOW = "s"

@dataclasses.dataclass
class Constant:
    votes: list[int] = dataclasses.field(default_factory=lambda: [1])
    def fit(self, X, y): pass
    def predict(self, X): return [self.votes[0]] * len(X)

def echo(
    context, layers=(10, 5), mode=Mode.FAST, flag=False,
    sizes: tuple[int, ...] = (1,), files: list[Path] = [],
):
    context.note(repr([layers, mode.value, flag, sizes, [file.name for file in files]]))
    return Constant()

SHARED = SGDClassifier(warm_start=True)

def frame() -> DataFrame:
    return load_wine(as_frame=True).frame

@mlcore.hookimpl
def register_models(register):
    register(Constant)
    register(echo)
    register(lambda: SHARED, name="shared")
    register(lambda: SGDClassifier, name="unbuilt")

@mlcore.hookimpl
def register_features(register):
    register(MinMaxScaler)
    register(SelectKBest)
    register(functools.partial(PCA, n_components=1), name="first")
    register(lambda: np.log, name="bare")

@mlcore.hookimpl
def register_datasets(register):
    register(frame)
    register(lambda: load_wine(), name="bunch")
    register(lambda: load_wine(return_X_y=True, as_frame=True), name="pair")

@mlcore.hookimpl
def register_evaluators(register):
    register(lambda data: KFold(3, shuffle=True, random_state=0).split(data.X), name="three")
    register(lambda: mlcore.Split(range(0, 150, 2), range(1, 150, 2)), name="single")
    register(lambda data: mlcore.Evaluation(KFold(3).split(data.X), "thirds"), name="described")
    register(lambda: KFold(3), name="splitter")
"""


@pytest.fixture(autouse=True)
def plugin(monkeypatch):
    return add_plugin(monkeypatch, PLUGIN)


def test_parameters_arrive_in_their_declared_types():
    assert run("model=echo").notes[0] == "[(10, 5), 'f', False, (1,), []]"
    given = run("model=echo", "layers=3", "mode=SLOW", "flag=true", "sizes=[4,5]", "files=[a.txt]")
    assert given.notes[0] == "[(3,), 's', True, (4, 5), ['a.txt']]"
    assert run("model=echo", "mode=s").config["model"]["mode"] == "SLOW"


@pytest.mark.parametrize(
    ("value", "expected"), [("mode=quick", "FAST or SLOW"), ("flag=no", "true or false")]
)
def test_a_default_tells_what_an_untyped_parameter_takes(value, expected):
    with pytest.raises(mlcore.InputError, match=expected):
        run("model=echo", value)


def test_a_dataclass_is_a_component():
    assert set(run("model=Constant").predictions.predicted) == {"versicolor"}
    assert set(run("model=Constant", "votes=[2]").predictions.predicted) == {"virginica"}


@pytest.mark.parametrize(
    ("overrides", "step"),
    [
        (["features=MinMaxScaler", "feature_range=[0,2]"], MinMaxScaler((0, 2))),
        (
            ["features=SelectKBest", "features.k=2"],
            make_pipeline(SelectKBest(k=2), StandardScaler()),
        ),
        (["features=first"], make_pipeline(StandardScaler(), PCA(1))),
    ],
)
def test_scikit_learns_own_classes_can_be_registered(overrides, step):
    X_train, X_test, y_train, y_test = train_test_split(*load_wine(return_X_y=True), random_state=0)
    expected = make_pipeline(step, KNeighborsClassifier(1)).fit(X_train, y_train)
    assert run("dataset=wine", "model.k=1", *overrides).score == expected.score(X_test, y_test)


def test_one_estimator_returned_every_time_carries_nothing_between_folds_or_seeds():
    X, y = load_wine(return_X_y=True)
    folds = KFold(3, shuffle=True, random_state=0)
    for seed, result in enumerate(
        sweep("dataset=bunch", "model=shared", "evaluator=three", "seed=0,1")
    ):
        expected = cross_val_predict(SGDClassifier(random_state=seed), X, y, cv=folds)
        rows = result.predictions.row
        assert result.predictions.predicted.astype(int).tolist() == expected[rows].tolist()


@pytest.mark.parametrize("name", ["frame", "bunch", "pair"])
def test_a_dataset_may_return_what_the_python_api_takes(name):
    result = run(f"dataset={name}", "features=raw")
    assert result.data["columns"] == load_wine().feature_names
    assert result.score == run("dataset=wine", "features=raw").score


def test_an_evaluation_takes_a_splitters_pairs():
    assert [fold["test"] for fold in run("evaluator=described").folds] == [50] * 3


def test_an_evaluator_may_return_one_split():
    assert run("evaluator=single").predictions.row.tolist() == list(range(1, 150, 2))


@pytest.mark.parametrize(
    ("choice", "advice"),
    [
        ("model=unbuilt", r"return an instance, SGDClassifier\(\)"),
        ("features=bare", "fit and transform"),
        ("evaluator=splitter", r"splitter\.split"),
    ],
)
def test_returning_the_wrong_thing_is_explained(choice, advice):
    with pytest.raises(mlcore.RunFailed, match=advice):
        run(choice)


def test_two_files_of_one_name_are_refused(monkeypatch, plugin):
    Path("other").mkdir()
    Path("other", plugin.name).touch()
    monkeypatch.setenv("MLCORE_PLUGINS", f"other/{plugin.name}", prepend=os.pathsep)
    with pytest.raises(mlcore.InputError, match="have one name"):
        run()
