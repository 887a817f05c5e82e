"""Thresholds, calibration and a logarithmic target, against scikit-learn."""

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor
from sklearn.datasets import make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.model_selection import StratifiedKFold, train_test_split

import mlcore
from support import add_plugin, run, sweep

LDA = ("model=sklearn", "estimator=LinearDiscriminantAnalysis", "features=raw")
RIDGE = ("model=sklearn", "estimator=RidgeClassifier", "features=raw")


def rare(classes=2):
    weights = [0.9] if classes == 2 else None
    return make_classification(
        600, 6, n_informative=4, n_classes=classes, weights=weights, flip_y=0.1, random_state=0
    )


def test_a_threshold_cuts_the_probability_of_the_positive_class():
    X, y = rare()
    train, test = train_test_split(np.arange(len(y)), random_state=0)
    shares = LinearDiscriminantAnalysis().fit(X[train], y[train]).predict_proba(X[test])[:, 1]
    labels = np.where(y == 1, "bad", "good")
    for result in sweep(*LDA, "decision_threshold=0.1,0.3", data=(X, labels)):
        expected = shares >= result.config["decision_threshold"]
        assert np.array_equal(result.predictions.predicted == "bad", expected)


@pytest.mark.parametrize("method", ["sigmoid", "isotonic"])
@pytest.mark.parametrize("classes", [2, 3])
def test_calibration_is_scikit_learns(method, classes):
    X, y = rare(classes)
    train, test = train_test_split(np.arange(len(y)), random_state=0)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    oracle = CalibratedClassifierCV(RidgeClassifier(), method=method, cv=folds, ensemble=False)
    expected = oracle.fit(X[train], y[train]).predict_proba(X[test])
    result = run(*RIDGE, calibrate=method, data=(X, y))
    assert result.predictions.class_scores == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("model", [LDA, RIDGE, ("model=knn", "tune.k=[5,25]")], ids=str)
def test_an_automatic_threshold_finds_the_rare_class_and_is_saved(model):
    X, y = rare()
    plain, moved = (
        run(*model, "evaluator=kfold", "save=true", decision_threshold=threshold, data=(X, y))
        for threshold in (None, "auto")
    )
    assert moved.metrics["sensitivity"] > plain.metrics["sensitivity"] + 0.1
    assert len([chosen["decision_threshold"] for chosen in moved.tuned]) == 5
    before, after = (mlcore.predict(result, X).astype(int).sum() for result in (plain, moved))
    assert after > before


def test_a_saved_model_keeps_its_calibration():
    X, y = rare()
    result = run(*RIDGE, "calibrate=isotonic", "decision_threshold=0.2", "save=true", data=(X, y))
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    oracle = CalibratedClassifierCV(RidgeClassifier(), method="isotonic", cv=folds, ensemble=False)
    expected = oracle.fit(X, y).predict_proba(X)[:, 1] >= 0.2
    assert np.array_equal(mlcore.predict(result, X).astype(int), expected)


@pytest.mark.parametrize(
    "settings", ["decision_threshold=auto", "calibrate=isotonic", "calibrate=sigmoid tune.k=[5,25]"]
)
def test_the_test_rows_labels_change_no_prediction(settings):
    X, y = rare()
    first = run(*settings.split(), "rank_by=accuracy", data=(X, y))
    changed = y.copy()
    changed[first.predictions.row] = np.roll(y[first.predictions.row], 1)
    second = run(*settings.split(), "rank_by=accuracy", data=(X, changed))
    assert first.tuned == second.tuned
    assert np.array_equal(first.predictions.class_scores, second.predictions.class_scores)
    assert np.array_equal(first.predictions.predicted, second.predictions.predicted)


@pytest.mark.parametrize("evaluator", ["holdout", "loo"])
def test_a_logarithmic_target_is_scored_and_predicted_in_its_own_unit(evaluator):
    random = np.random.default_rng(0)
    X = random.normal(size=(60, 2))
    y = np.exp(X @ [1, 0.5] + 0.1 * random.normal(size=60))
    result = run("model=ols", "log_target=true", "save=true", evaluator=evaluator, data=(X, y))
    oracle = TransformedTargetRegressor(LinearRegression(), func=np.log, inverse_func=np.exp)
    made = result.predictions
    first = made.row[made.fold == 0]
    train = np.delete(np.arange(60), first)
    expected = oracle.fit(X[train], y[train]).predict(X[first])
    assert made.predicted[made.fold == 0] == pytest.approx(expected)
    assert made.actual == pytest.approx(y[made.row])
    assert mlcore.predict(result, X) == pytest.approx(oracle.fit(X, y).predict(X))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("decision_threshold=0.2", "needs two classes.*positive="),
        ("dataset=diabetes calibrate=sigmoid", "needs classes"),
        ("log_target=true", "needs numbers"),
        ("dataset=line model=ols log_target=true", "above zero, but .* in row"),
        ("positive=setosa decision_threshold=0.2 " + " ".join(RIDGE), "calibrate=sigmoid"),
        ("positive=setosa decision_threshold=auto model=first", "only labels"),
    ],
)
def test_a_setting_that_cannot_apply_is_refused(settings, message, monkeypatch):
    add_plugin(
        monkeypatch,
        """
        import mlcore

        class First:
            def fit(self, X, y):
                self.label = y[0]

            def predict(self, X):
                return [self.label] * len(X)

        @mlcore.hookimpl
        def register_models(register):
            register(First, name="first")
        """,
    )
    with pytest.raises(mlcore.InputError, match=message):
        run(*settings.split())


def test_rare_bad_loans_are_ranked_and_caught(shared_data):
    loans = {"dataset": "table", "path": shared_data / "studies" / "lending_club.csv"}
    baseline, logistic = sweep("model=baseline,logistic", "evaluator=kfold", **loans)
    assert mlcore.compare(baseline, logistic).best.id == logistic.id
    assert (logistic.headline, logistic.score > 0.70) == ("roc_auc", True)
    moved = run("model=logistic", "decision_threshold=auto", **loans)
    assert moved.metrics["balanced_accuracy"] >= 0.63


def test_a_wild_prediction_of_a_logarithm_can_still_be_scored():
    x = np.r_[np.linspace(0, 1, 40), 1e6]
    data = x[:, None], np.exp(x % 2)
    result = run("model=ols", "log_target=true", "evaluator=kfold", "importance=true", data=data)
    assert result.score < -1
