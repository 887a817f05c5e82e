import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mlcore
from support import run, sweep


def test_nested_tuning_equals_a_grid_search_inside_each_fold():
    result = run("dataset=wine", "evaluator=kfold", "tune.k=[1,5,15,41]")
    X, y = load_wine(return_X_y=True)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    search = GridSearchCV(
        make_pipeline(StandardScaler(), KNeighborsClassifier()),
        {"kneighborsclassifier__n_neighbors": [1, 5, 15, 41]},
        scoring=lambda model, X, y: (model.predict(X) == y).sum(),
        cv=folds,
    )
    for (train, test), fold, chosen in zip(
        folds.split(X, y), result.folds, result.tuned, strict=True
    ):
        search.fit(X[train], y[train])
        assert list(chosen.values()) == list(search.best_params_.values())
        assert fold["metrics"]["accuracy"] == np.mean(search.predict(X[test]) == y[test])


def test_tuning_on_noise_scores_at_chance_where_picking_the_best_of_a_sweep_does_not():
    nested, picked = [], []
    for seed in range(20):
        random = np.random.default_rng(seed)
        data = random.normal(size=(60, 5)), np.arange(60) % 2
        nested.append(run("evaluator=kfold", "tune.k=range(1,21)", data=data).score)
        picked.append(max(r.score for r in sweep("evaluator=kfold", "k=range(1,21)", data=data)))
    assert np.mean(nested) == pytest.approx(0.5, abs=0.04)
    assert np.mean(picked) > 0.55


def test_each_model_of_a_sweep_tunes_its_own_parameters():
    knn, svm = sweep("model=knn,svm", "tune.k=[1,3]", "tune.C=0.1,1", "tune.evaluator=loo")
    assert [list(result.tuned[0]) for result in (knn, svm)] == [["model.k"], ["model.C"]]


def test_feature_parameters_can_be_tuned_and_the_saved_model_uses_the_choice():
    result = run(
        "dataset=digits", "take=300", "features=binarized", "tune.threshold=[16,8]", "save=true"
    )
    assert result.tuned == [{"features.threshold": 8}]
    assert result.score > 0.8


@pytest.mark.parametrize("outer", ["evaluator=kfold", "evaluator=curve sizes=1.0"])
def test_inner_folds_keep_the_groups_of_the_outer_ones(outer):
    frame = pd.DataFrame({"site": np.arange(60) // 6, "x": np.sin(np.arange(60)), "y": [0, 1] * 30})
    result = run(
        *outer.split(), "groups=site", "tune.k=[1,3]", "tune.evaluator.folds=3", data=frame
    )
    inner = result.config["tune"]["evaluator"]
    assert (inner["groups"], inner["folds"]) == ("site", 3)


def test_too_many_inner_folds_are_blamed_on_the_inner_evaluator():
    with pytest.raises(mlcore.InputError, match=r"the 112 training rows.*tune\.evaluator\.NAME"):
        run("tune.k=[1,3]", "tune.evaluator.folds=200")
