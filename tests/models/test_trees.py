"""The tree, the forest and boosting, and the parameters that they share with logistic."""

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble
from threadpoolctl import threadpool_limits

import mlcore
from support import run, sweep


@pytest.fixture
def plots():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"depth": random.integers(10, 30, 120) * 100.0, "soil": random.choice(list("abc"), 120)}
    )
    frame["rain"] = np.where(random.random(120) < 0.1, np.nan, random.normal(size=120))
    frame["y"] = 10 * (frame.depth > 2000) + 3 * (frame.soil == "b") + random.random(120)
    return frame


@pytest.mark.parametrize(("name", "size"), [("forest", "n_estimators"), ("boosting", "max_iter")])
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_sizes_from_one_fit_equal_each_size_alone(plots, name, size, classes):
    if classes:
        plots["y"] = pd.qcut(plots.y, classes, list("pqr")[:classes]).astype(str)
    table = {"data": plots, "target": "y", "model": name}
    for count, together in zip((3, 7, 1), sweep(f"{size}=3,7,1", **table), strict=True):
        alone = run(f"{size}={count}", **table)
        assert list(together.predictions.predicted) == list(alone.predictions.predicted)
        assert (together.metrics, together.learned) == (alone.metrics, alone.learned)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_forest_equals_scikit_learn_s_on_any_number_of_threads(threads):
    data = mlcore.component("dataset", "digits")
    theirs = ensemble.RandomForestClassifier(45, max_depth=3, random_state=0).fit(data.X, data.y)
    ours = mlcore.component("model", "forest", n_estimators=45, max_depth=3, seed=0)
    with threadpool_limits(threads):
        predicted = ours.fit(data.X, data.y).predict_with_scores(data.X)
    assert np.array_equal(predicted.class_scores, theirs.predict_proba(data.X))


def test_boosting_gets_categories_as_categories_and_saves_them(plots):
    plots["y"] = 1.0 * plots.soil.isin(["a", "c"]) + np.linspace(0, 0.01, 120)
    one_split = ("model=boosting", "max_iter=1", "max_depth=1", "learning_rate=1")
    result = run(*one_split, "save=true", data=plots, target="y")
    assert result.metrics["r2"] > 0.99
    assert mlcore.predict(result, plots) == pytest.approx(plots.y, abs=0.01)


def test_boosting_fits_a_column_of_gaps_and_a_class_of_one_row_among_many_rows():
    X = np.column_stack([np.arange(10_050), np.full(10_050, np.nan)])
    y = np.where(X[:, 0] == 0, 2, X[:, 0] > 5000)
    assert mlcore.component("model", "boosting", max_iter=2).fit(X, y).score(X, y) > 0.98


@pytest.mark.parametrize("features", ["raw", "standard"])
def test_a_tree_s_top_is_in_the_user_s_names_and_units(plots, features):
    overrides = ("model=tree", "max_depth=2", "evaluator=resub", f"features={features}")
    top = run(*overrides, data=plots, target="y").learned["tree"]
    assert (top["if"], top["yes"]["if"]) == ("depth <= 2050", "soil=b")
    rows = plots[(plots.depth <= 2050) & (plots.soil == "b")]
    assert top["yes"]["yes"] == {"rows": len(rows), "predicts": pytest.approx(rows.y.mean())}


def test_a_forest_shows_its_first_tree():
    text = run("model=forest", "n_estimators=2").learned["text"]
    assert text[0].startswith("The first of 2 trees")
    assert any("setosa (100%)" in line for line in text)


@pytest.mark.parametrize("name", ["logistic", "tree", "forest", "boosting"])
def test_balanced_classes_count_the_same(name):
    X, y = np.zeros((100, 1)), np.arange(100) < 10
    model = mlcore.component("model", name, class_weight="balanced").fit(X, y)
    assert model.predict_proba(X[:1])[0] == pytest.approx([0.5, 0.5], abs=0.1)


@pytest.mark.parametrize(
    ("name", "key", "value"), [("logistic", "C", 0.1), ("forest", "n_estimators", 5)]
)
def test_a_main_parameter_is_set_bare_or_inside_params_but_not_twice(name, key, value):
    for given in ({key: value}, {"params": {key: value}}):
        assert getattr(mlcore.component("model", name, **given), key) == value
    with pytest.raises(mlcore.InputError, match="both set"):
        mlcore.component("model", name, **{key: 7}, params={key: value})


def test_params_reach_any_other_argument_of_scikit_learn():
    learned = run("model=logistic", "C=0.1", "params.fit_intercept=false").learned
    assert learned["intercept"] == [0, 0, 0]


@pytest.mark.parametrize("model", ["model=tree max_depth=3", "model=forest n_estimators=5"])
def test_very_small_units_change_nothing(model):
    data, unit = mlcore.component("dataset", "diabetes"), 2.0**-40
    usual, small = (run(*model.split(), data=(data.X * u, (data.y + 0.5) * u)) for u in (1, unit))
    assert small.predictions.predicted / unit == pytest.approx(usual.predictions.predicted)


def test_boosting_says_when_the_rows_are_too_few_to_split():
    assert any("min_samples_leaf=20" in note for note in run("model=boosting", "take=30").notes)


@pytest.mark.parametrize("model", ["boosting", "svm", "forest", "logistic", "knn", "stump", "rule"])
def test_a_split_with_one_class_keeps_the_class_scores(model):
    y = np.r_[np.zeros(20, int), np.arange(40) % 2]
    data = np.random.default_rng(0).normal(size=(60, 2)), y
    result = run(f"model={model}", "evaluator=rolling", "folds=2", data=data)
    assert result.predictions.class_scores.shape == (40, 2)
