import re
import shutil
from collections import Counter

import numpy as np
import pytest

import mlcore
from reading import Report
from support import sweep


def test_the_metric_is_plotted_against_each_swept_parameter():
    results, report = sweep("dataset=wine", "k=1,9,5", "features=raw,standard"), Report()
    scores = {(r.varied["features"], r.varied["k"]): r.score for r in results}
    lines = report.drawn("against k").lines[-2:]
    for features, line in zip(["raw", "standard"], lines, strict=True):
        assert line.get_xydata().tolist() == [[k, scores[features, k]] for k in (1, 5, 9)]
    ticks = report.drawn("against features").get_yticklabels()
    assert [tick.get_text() for tick in ticks] == ["raw", "standard"]
    ranked = [float(row[2]) for row in report.rows("Best first")]
    assert ranked == pytest.approx(sorted(scores.values(), reverse=True), abs=1e-4)


def test_the_hardest_rows_come_with_what_each_job_predicted():
    results = sweep("dataset=wine", "features=raw", "k=1,5,15", "evaluator=loo")
    stored = [result.predictions for result in results]
    wrong = Counter(row for each in stored for row in each.row[each.actual != each.predicted])
    rows = Report().rows("each job predicted")
    assert [wrong[int(row[0])] for row in rows] == [n for _, n in wrong.most_common(20)]
    for row, actual, count, *cells in rows:
        assert (actual, count) == (stored[0].actual[int(row)], f"{wrong[int(row)]} of 3")
        assert cells[:3] == [each.predicted[int(row)] for each in stored]


def test_many_jobs_have_their_predictions_counted():
    results = sweep("k=range(1,21)", "evaluator=loo")
    row, _, _, counts, *_ = Report().rows("the 20 jobs predicted")[0]
    predicted = Counter(result.predictions.predicted[int(row)] for result in results)
    assert counts == ", ".join(f"{label} ({n})" for label, n in predicted.most_common())


def test_the_hardest_rows_of_a_regression_have_the_largest_mean_error():
    results = sweep("dataset=diabetes", "model=ols,knn", "evaluator=loo")
    errors = sum(np.abs(r.predictions.actual - r.predictions.predicted) for r in results) / 2
    row, _, error, *_ = Report().rows("each job predicted")[0]
    assert (int(row), float(error)) == (errors.argmax(), pytest.approx(errors.max(), rel=1e-4))


def test_failed_jobs_and_mixed_data_tasks_and_evaluators_are_reported():
    results = sweep("dataset=iris,diabetes", "evaluator=holdout,curve", "k=1,3,9999")
    report = Report()
    assert re.findall(r"Job (\d+) \(.*?\) failed", report.notes) == ["2", "5", "8", "11"]
    assert "leaves out" not in report.notes
    assert len(report.having("With dataset=iris evaluator=")) == 2
    assert len(report.having("against k")) == len(report.having("Learning curve")) == 2
    assert "r2 against k" in mlcore.report(results).read_text()


def test_a_sweep_with_no_finished_job_is_reported():
    results = sweep("k=9998,9999")
    shutil.rmtree(results[0].dir)
    page = mlcore.report().read_text()
    assert "No run is stored for 1 job" in page
    assert "k=9999" in page


def test_a_resumed_sweep_is_found_from_its_results():
    sweep("k=1,3")
    results = sweep("k=1,3,5", "resume=true")
    assert mlcore.report(results).parent.name == results[2].sweep
    with pytest.raises(mlcore.InputError, match="one whole sweep"):
        mlcore.report(results[1:])


@pytest.mark.slow
def test_a_thousand_jobs_get_a_small_page():
    page = mlcore.report(sweep("k=range(1,51)", "seed=range(20)"))
    assert page.stat().st_size < 500_000
    assert "40 of 1,000 jobs" in page.read_text()
    assert "leaves out" not in page.read_text()


def test_where_lower_is_better_the_lowest_scores_are_the_ones_kept():
    x = np.linspace(0, 20, 60)
    data = mlcore.make_dataset(x, x**2)
    results = sweep(data=data, model="knn", k=range(1, 45), rank_by="mae")
    worst = sorted(results, key=lambda result: result.score)[40:]
    shown = [row[1] for row in Report(data).rows("Jobs (40 of 44")]
    assert not {str(result.varied["k"]) for result in worst} & set(shown)
