import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score

import mlcore
from mlcore.comparison.stored_metrics import main_metrics
from support import add_plugin, run, sklearn_is_before, sweep

PLUGIN = """
    import mlcore
    import numpy as np

    @mlcore.traits(tasks=["regression"], lower_is_better=True)
    def median_error(actual, predicted):
        return np.median(abs(actual - predicted))

    def fragile(actual, probabilities):
        raise KeyError("oops")

    class Labels:
        def fit(self, X, y):
            pass

        def predict(self, X):
            return X[:, 0] < 1

    @mlcore.hookimpl
    def register_metrics(register):
        register(median_error)
        register(fragile)

    @mlcore.hookimpl
    def register_models(register):
        register(Labels, "labels")
"""


def rare(share=0.1, signal=1.0, rows=600):
    y = np.arange(rows) % round(1 / share) == 0
    x = signal * y + np.random.RandomState(0).normal(size=rows)
    return pd.DataFrame({"x": x, "y": np.where(y, "bad", "good")})


@pytest.mark.parametrize(
    ("share", "evaluator", "name"),
    [(0.25, "kfold", "accuracy"), (0.2, "kfold", "roc_auc"), (0.2, "loo", "balanced_accuracy")],
)
def test_auto_leaves_accuracy_where_one_class_holds_80_percent(share, evaluator, name):
    result = mlcore.Result.read(run(data=rare(share), evaluator=evaluator).dir)
    assert result.config["rank_by"] == name
    assert result.score == result.metrics[name]
    assert (f"Ranked by {name}" in " ".join(result.data["decisions"])) == (name != "accuracy")
    assert (result.metrics["roc_auc"] is None) == (evaluator == "loo")


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ("rank_by=rocauc", "no such metric.*roc_auc"),
        ("rank_by=rmse", "needs a target of numbers"),
        ("rank_by=f1", "needs a target of two classes, but species holds 3 classes"),
        ("dataset=diabetes rank_by=roc_auc", "needs a target of classes"),
        ("evaluator=loo rank_by=roc_auc", "evaluator=kfold"),
    ],
)
def test_an_unsuitable_metric_is_refused_before_any_fit(overrides, message):
    with pytest.raises(mlcore.InputError, match=message):
        run("k=9999", *overrides.split())


def test_a_sweep_with_an_unknown_metric_ends_with_status_2(cli):
    assert "no such metric" in cli("-m", "k=1,3", "rank_by=nope", "tracking=none", status=2).stderr


def test_a_metric_of_probabilities_points_an_svm_to_calibration():
    with pytest.raises(mlcore.InputError, match="calibrate=sigmoid"):
        run("model=svm", "rank_by=log_loss")


def test_tuning_and_ranking_follow_a_metric_where_lower_is_better():
    common = {"dataset": "breast_cancer", "evaluator": "kfold", "rank_by": "log_loss"}
    assert run("tune.k=[1,25]", **common).tuned == [{"model.k": 25}] * 5
    comparison = mlcore.compare(sweep(k=[1, 25], **common))
    assert comparison.best.varied == {"k": 25}
    assert comparison.best.lower_is_better
    assert comparison.having("worse")
    assert comparison.corrected >= comparison.best.score


def test_tuning_for_an_area_by_leave_one_out_goes_by_the_labels():
    result = run("tune.k=[199,1]", "tune.evaluator=loo", data=rare(signal=3, rows=300))
    assert (result.headline, result.tuned) == ("roc_auc", [{"model.k": 1}])


def test_a_model_with_only_labels_is_ranked_by_the_area_of_its_labels(monkeypatch):
    add_plugin(monkeypatch, PLUGIN)
    results = sweep(model=["labels", "baseline"], features="raw", data=rare(signal=3))
    labels = results[0]
    assert labels.headline == "roc_auc"
    assert labels.score == pytest.approx(labels.metrics["balanced_accuracy"])
    assert labels.metrics["log_loss"] is labels.metrics["average_precision"] is None
    assert "labels but no class scores" in " ".join(labels.notes)
    assert mlcore.compare(results).having("worse")[0].result is results[1]


def test_a_plugins_metric_that_fails_costs_only_its_own_value(monkeypatch):
    add_plugin(monkeypatch, PLUGIN)
    result = run()
    assert result.metrics["fragile"] is None
    assert "The metric fragile failed" in result.notes[0]


@pytest.mark.parametrize(("evaluator", "verdict"), [("kfold", "worse"), ("holdout", "untested")])
def test_a_plugins_metric_ranks_with_and_without_the_plugin(monkeypatch, evaluator, verdict):
    add_plugin(monkeypatch, PLUGIN)
    options = {"dataset": "line", "n": 400, "evaluator": evaluator, "rank_by": "median_error"}
    _, ols = sweep(model=["baseline", "ols"], **options)
    low, high = ols.intervals["median_error"]
    assert low < ols.score < high
    assert [s.verdict for s in mlcore.compare().standings] == ["best", "worse"]
    monkeypatch.delenv("MLCORE_PLUGINS")
    comparison = mlcore.compare()
    assert comparison.best.id == ols.id
    assert [s.verdict for s in comparison.standings] == ["best", verdict]
    assert "median_error" in repr(comparison)


def test_a_model_that_ranks_well_but_never_predicts_the_rare_class_is_offered_the_threshold():
    for rank_by in ("auto", "accuracy"):
        (note,) = run("model=logistic", "evaluator=kfold", rank_by=rank_by, data=rare(0.05)).notes
        assert "decision_threshold=auto" in note
    (note,) = run("model=logistic", "evaluator=kfold", data=rare(0.05, signal=0)).notes
    assert "The roc_auc of" in note
    assert "gets 0.500" in note


@pytest.mark.parametrize("rank_by", ["brier", "mcc", "average_precision"])
def test_the_baseline_note_quotes_what_the_baseline_scores(rank_by):
    options = {"evaluator": "kfold", "rank_by": rank_by, "data": rare(signal=0)}
    baseline = run("model=baseline", **options)
    assert not baseline.notes
    assert f"gets {baseline.score:z.3f}" in " ".join(run("k=3", **options).notes)


def test_only_the_metrics_that_matter_for_the_data_are_shown():
    assert main_metrics(run()) == ["accuracy", "balanced_accuracy", "f1_macro"]
    assert main_metrics(run("rank_by=mae", "dataset=line")) == ["mae", "r2", "rmse"]
    shown = main_metrics(run(data=rare(signal=3)))
    assert shown[0] == "roc_auc"
    assert {"sensitivity", "average_precision"} < set(shown)


def test_over_time_r2_compares_each_fold_with_its_own_mean():
    x = np.arange(300.0)
    y = x + np.random.RandomState(0).normal(scale=10, size=300)
    result = run("model=ols", "evaluator=rolling", data=(x, y))
    made = result.predictions
    folds = [made.fold == fold for fold in range(5)]
    each = [r2_score(made.actual[fold], made.predicted[fold]) for fold in folds]
    assert result.score == pytest.approx(np.mean(each))


@pytest.fixture
def default_lda(shared_data):
    table = {"dataset": "table", "path": shared_data / "studies/default.csv", "target": "default"}
    model = {"model": "sklearn", "estimator": "LinearDiscriminantAnalysis"}
    return {**table, "drop": "income", **model, "evaluator": "resub"}


@pytest.mark.skipif(sklearn_is_before("1.9"), reason="its LDA differs in the fifth digit")
def test_the_published_figures_of_lda_on_default(default_lda):
    result = run(**default_lda)
    assert result.confusion["matrix"] == [[9644, 23], [252, 81]]
    published = {"roc_auc": 0.949558, "average_precision": 0.530392, "log_loss": 0.079727}
    published |= {"brier": 0.021630, "mcc": 0.425984, "kappa": 0.360575}
    assert {name: result.metrics[name] for name in published} == pytest.approx(published, abs=1e-6)


@pytest.mark.skipif(sklearn_is_before("1.9"), reason="its LDA differs in the fifth digit")
def test_the_published_confusion_of_lda_at_a_threshold(default_lda):
    result = run(**default_lda, decision_threshold=0.2)
    assert result.confusion["matrix"] == [[9431, 236], [138, 195]]


@pytest.mark.slow
def test_on_rare_bad_loans_logistic_ranks_above_the_baseline(shared_data):
    table = {"dataset": "table", "path": shared_data / "studies/lending_club.csv"}
    comparison = mlcore.compare(sweep(model=["baseline", "logistic"], evaluator="kfold", **table))
    assert comparison.best.varied == {"model": "logistic"}
    assert comparison.best.score >= 0.70
    assert comparison.having("worse")
