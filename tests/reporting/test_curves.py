"""The plots of class scores agree with scikit-learn, and with the run's own metrics."""

import numpy as np
import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import recall_score

import mlcore
from reading import Report
from support import run, sweep

BLURRED = ("dataset=gaussians", "means=[[0,0],[1,1]]", "model=logistic")


def area(line):
    x, y = line.get_data()
    return np.trapezoid(y, x)


@pytest.mark.parametrize("evaluator", ["holdout", "kfold"])
@pytest.mark.parametrize("model", ["logistic", "svm", "knn"])
def test_the_areas_under_the_curves_are_the_runs_metrics(evaluator, model):
    result, report = run(*BLURRED[:2], model=model, evaluator=evaluator), Report()
    curves = {"roc_auc": "ROC curve", "average_precision": "Precision-recall curve"}
    for metric, caption in curves.items():
        drawn = report.drawn(f"{caption} of {result.data['target']} = 1")
        assert area(drawn.lines[0]) == pytest.approx(result.metrics[metric], abs=0.003)
    assert bool(report.having("Calibration")) == (model != "svm")


def test_many_classes_get_a_curve_each_and_leave_one_out_gets_none():
    result = run("dataset=wine", "features=raw", "evaluator=kfold")
    *classes, _ = Report().drawn("ROC curve").lines
    assert len(classes) == 3
    assert np.mean(list(map(area, classes))) == pytest.approx(result.metrics["roc_auc"], abs=0.003)
    run(*BLURRED, "evaluator=loo")
    assert not Report().having("ROC curve")


def test_calibration_and_thresholds_are_those_of_the_positive_class():
    result, report = run(*BLURRED, "positive=0"), Report()
    stored = result.predictions
    actual = stored.actual == "0"
    scores = stored.class_scores[:, result.data["classes"].index("0")]
    shares, claimed = calibration_curve(actual, scores, n_bins=10, strategy="quantile")
    np.testing.assert_allclose(report.drawn("Calibration").lines[0].get_data(), [claimed, shares])
    for line, label in zip(report.drawn("Each threshold").lines, [True, False], strict=True):
        for threshold, share in line.get_xydata()[::50]:
            assert share == pytest.approx(
                recall_score(actual, scores >= threshold, pos_label=label)
            )


def test_a_sweeps_curves_are_overlaid_best_first():
    results, report = sweep(*BLURRED[:2], "k=1,25", "rank_by=roc_auc"), Report()
    (plot,) = report.having("ROC curve")
    assert [key.label for key in plot.legend] == ["k=25", "k=1", "guessing"]
    areas = list(map(area, report.drawn("ROC curve").lines[:2]))
    assert areas == pytest.approx([results[1].score, results[0].score], abs=0.003)


def test_the_most_confident_mistakes_come_first():
    stored = run(*BLURRED, "evaluator=kfold").predictions
    wrong = stored.actual != stored.predicted
    surest = stored.row[wrong][np.argsort(-stored.class_scores[wrong].max(axis=1))]
    assert [int(row[0]) for row in Report().rows("mislabelled")] == surest[:20].tolist()


def test_importance_is_listed_and_drawn_and_picks_the_columns_of_mistaken_rows():
    X = np.random.default_rng(0).normal(size=(200, 30))
    data = mlcore.make_dataset(X, X[:, 29] * 3 + X[:, 20] + X[:, 0] ** 3 / 9)
    result, report = run(data=data, model="ols", importance=True), Report(data)
    table, _ = report.having("Importance")
    assert [row[0] for row in table.rows] == [each["column"] for each in result.importance[:15]]
    bars = report.drawn("Importance, with").patches
    assert [bar.get_width() for bar in bars] == [each["mean"] for each in result.importance[:15]]
    (errors,) = report.having("largest errors")
    assert errors.headers[:6] == ["row", "actual", "predicted", "error", "x29", "x20"]
    _, actual, predicted, error, *_ = map(float, errors.rows[0])
    assert error == pytest.approx(actual - predicted, abs=1e-4)
