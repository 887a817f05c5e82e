import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LinearRegression

import mlcore
from support import run

NOISE = [f"noise{n}" for n in range(8)]


def planted(seed, rows=300):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 10)), columns=["strong", "weak", *NOISE])
    frame["site"] = random.choice(["north", "south", "east"], rows)
    signal = 3 * frame.strong + frame.weak + 4 * (frame.site == "east")
    return frame.assign(y=signal + random.normal(size=rows))


@pytest.mark.parametrize("evaluator", ["holdout", "kfold", "loo", "rolling"])
def test_planted_signal_is_found_by_the_users_own_columns(evaluator):
    result = run("model=ols", "importance=true", evaluator=evaluator, data=planted(0, 150))
    assert [each["column"] for each in result.importance[:3]] == ["strong", "site", "weak"]
    assert all(each["low"] > 0 for each in result.importance[:2])


@pytest.mark.parametrize("model", ["ols", "knn", "logistic"])
def test_intervals_cover_zero_for_noise(model):
    covered = []
    for seed in range(8):
        frame = planted(seed)
        if model == "logistic":
            frame["y"] = frame.y > 5.5
        result = run("evaluator=kfold", "importance=true", model=model, data=frame)
        covered += [i["low"] <= 0 <= i["high"] for i in result.importance if i["column"] in NOISE]
    assert np.mean(covered) >= 0.85


def test_the_figures_are_scikit_learns():
    frame = planted(0, 4000).drop(columns="site")
    result = run("model=ols", "importance=true", data=frame)
    X, is_test = frame.drop(columns="y"), frame.index.isin(result.predictions.row)
    model = LinearRegression().fit(X[~is_test], frame.y[~is_test])
    expected = permutation_importance(model, X[is_test], frame.y[is_test], random_state=0)
    found = {each["column"]: each["mean"] for each in result.importance}
    assert [found[name] for name in X] == pytest.approx(expected.importances_mean, abs=0.05)


def test_a_metric_where_lower_is_better_still_gives_positive_importance():
    result = run("model=ols", "rank_by=mae", "importance=true", data=planted(0))
    assert (result.importance[0]["column"], result.importance[0]["low"] > 1) == ("strong", True)


def test_training_rows_are_refused():
    with pytest.raises(mlcore.InputError, match="held-out"):
        run("evaluator=resub", "importance=true")


@pytest.mark.parametrize("metric", ["accuracy", "log_loss"])
def test_a_split_with_one_class_to_train_on_costs_no_importance(metric):
    X = np.random.default_rng(0).normal(size=(120, 2))
    y = (X[:, 1] > 0) & (np.arange(120) >= 30)
    result = run(
        "model=logistic", "evaluator=rolling", importance=True, rank_by=metric, data=(X, y)
    )
    assert any("one class to train on" in note for note in result.notes)
    assert result.importance[0]["column"] == "x1"
