from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import mlcore
from mlcore.views.sweep import describe_sweep
from support import run, sweep

CROSSED = "a paired t-test for cross-validation"


def verdicts(comparison):
    return {standing.result.name: standing.verdict for standing in comparison.standings}


@pytest.mark.parametrize(
    ("overrides", "test"),
    [
        ("evaluator=holdout", "the exact McNemar test on 38 rows"),
        ("evaluator=loo", f"{CROSSED} on 150 rows"),
        ("evaluator=swap", "the exact McNemar test in each direction"),
        ("evaluator=kfold", f"{CROSSED} on 150 rows"),
        ("evaluator=kfold folds=2 repeats=5", f"{CROSSED} on 150 rows"),
        ("evaluator=curve", f"{CROSSED} on 150 rows"),
        ("dataset=line n=200 evaluator=holdout", "a paired t-test on 50 rows"),
        ("dataset=line n=600 evaluator=rolling", "a paired t-test on 10 periods"),
    ],
)
def test_the_test_suits_the_splits(overrides, test):
    comparison = mlcore.compare(sweep("model=baseline,knn", *overrides.split()))
    assert comparison.test == test
    assert verdicts(comparison) == {"model=knn": "best", "model=baseline": "worse"}


def test_each_direction_of_a_swap_is_tested_on_its_own_rows():
    best, rival = mlcore.compare(
        sweep("dataset=wine", "features=standard,raw", "evaluator=swap")
    ).standings
    ours, theirs = best.result.predictions, rival.result.predictions
    gaps = (ours.predicted == ours.actual).astype(int) - (theirs.predicted == theirs.actual)
    sides = [gaps[ours.fold == fold] for fold in (0, 1)]
    expected = [binomtest((side > 0).sum(), np.count_nonzero(side)).pvalue for side in sides]
    assert rival.p_values == pytest.approx(expected)
    assert rival.p_adjusted == pytest.approx(2 * min(expected))


def test_a_run_that_wins_one_direction_is_not_called_worse():
    y = np.arange(100) % 2
    early = np.arange(100) < 60
    data = (np.column_stack([y * early, y * ~early]), y)
    rules = ["x0 > 0.5 -> 1; 0", "x1 > 0.5 -> 1; 0"]
    options = {"model": "rule", "evaluator": "swap", "shuffle": False, "test_size": 40}
    comparison = mlcore.compare(run(data=data, rules=rule, **options) for rule in rules)
    assert [standing.verdict for standing in comparison.standings] == ["best", "mixed"]
    assert "Clearly better in one direction" in repr(comparison)


def test_scores_on_training_rows_are_ranked_but_not_tested():
    comparison = mlcore.compare(sweep("k=50,1", "evaluator=resub"))
    assert verdicts(comparison) == {"k=1": "best", "k=50": "untested"}
    assert "scores on training rows say nothing about new rows" in repr(comparison)


def test_runs_with_the_same_predictions_tie_and_cost_the_others_no_power():
    alone = mlcore.compare(sweep("model=knn,baseline")).standings[-1]
    comparison = mlcore.compare(sweep("model=knn,baseline", "k=1,3,5"))
    assert [s.verdict for s in comparison.standings] == ["best", "tied", "tied", "worse"]
    assert comparison.standings[-1].p_adjusted == alone.p_adjusted


def test_two_ways_of_computing_one_model_tie():
    results = sweep("dataset=diabetes", "model=ols", "features=raw,standard", "evaluator=kfold")
    assert "Both runs tie at r2" in repr(mlcore.compare(results))


def test_a_single_test_row_ranks_by_error_and_proves_nothing():
    comparison = mlcore.compare(sweep("dataset=line", "model=baseline,ols", "test_size=1"))
    best, rival = comparison.standings
    assert best.result.metrics["rmse"] < rival.result.metrics["rmse"]
    assert rival.verdict == "untested"
    assert "r2 is undefined on these rows" in repr(comparison)


@pytest.mark.parametrize(
    ("overrides", "reason"),
    [
        ("seed=0,1", "the data was split differently"),
        ("evaluator=loo,kfold", "the data was split differently"),
        ("dataset=iris,wine", "the data differs"),
        ("variant=sklearn,uci", "the data differs"),
        ("positive=setosa,virginica", "the labels differ"),
        ("dataset=gaussians n=20 evaluator=loo seed=0,1", "the data differs"),
    ],
)
def test_runs_on_other_rows_are_refused(overrides, reason):
    with pytest.raises(mlcore.InputError, match=f"not scored on the same rows: {reason}"):
        mlcore.compare(sweep(*overrides.split()))


def test_the_same_rows_compare_under_other_columns_but_not_under_another_target():
    random = np.random.RandomState(0)
    frame = pd.DataFrame(random.normal(size=(200, 3)), columns=["signal", "noise", "other"])
    frame["y"] = frame.signal + 0.1 * random.normal(size=200)
    whole, blind = run(data=frame), run(data=frame.drop(columns="signal"))
    assert mlcore.compare(blind, whole).having("worse")[0].result is blind
    with pytest.raises(mlcore.InputError, match="the data differs"):
        mlcore.compare(whole, run(data=frame, target="other"))


@pytest.mark.parametrize(
    ("grid", "edges"),
    [
        ("k=1,3,15", [{"key": "k", "value": 15, "side": "largest"}]),
        ("k=15,200,300", [{"key": "k", "value": 15, "side": "smallest"}]),
        ("k=1,15,300", []),
        ("k=15 weights=uniform,distance", []),
    ],
)
def test_a_best_value_at_the_edge_of_the_grid_is_named(grid, edges):
    results = sweep("dataset=diabetes", "evaluator=loo", *grid.split())
    assert mlcore.compare(results).edges == edges
    assert ("edge of the grid" in describe_sweep(results)) == bool(edges)


def test_an_edge_that_ties_with_an_inner_value_is_no_reason_to_widen_the_grid():
    assert mlcore.compare(sweep("k=1,3,100")).edges == []


def test_separate_runs_are_named_by_what_differs():
    comparison = mlcore.compare(run("k=3"), run("k=80"), run("model=baseline"), run("tune.k=[80]"))
    assert [standing.settings for standing in comparison.standings] == [
        {"model": "knn", "k": 3},
        {"model": "knn", "k": 80},
        {"model": "knn", "k": 5, "tune.model.k": [80]},
        {"model": "baseline"},
    ]


def test_fewer_than_two_finished_runs_are_refused():
    results = sweep("k=1,9999")
    for runs in (results, [], [results[0], results[0].id]):
        with pytest.raises(mlcore.InputError, match="two or more finished runs"):
            mlcore.compare(runs)


def test_the_command_compares_the_latest_sweep_and_leaves_out_failures(cli):
    sweep("k=1,3")
    knn, failed, baseline = sweep("model=knn,baseline", "k=3,9999")
    run()
    text = cli("compare").stdout
    assert "Best: model=knn k=3, at accuracy 0.9737 (95% interval 0.8651 to 0.9953)." in text
    assert "Clearly worse: model=baseline." in text
    assert f"Left out as failed: {failed.id}" in text
    (record,) = cli.json("compare")
    assert record == mlcore.compare().to_dict()
    assert [entry["id"] for entry in record["runs"]] == [knn.id, baseline.id]


def test_the_command_takes_ids_and_refuses_other_rows(cli):
    first, second, other = (run(text, runs_dir="kept") for text in ("k=1", "k=100", "seed=1"))
    assert cli.json("compare", first.id, second.id, "runs_dir=kept")[0]["best"] == first.id
    refusal = cli("compare", first.id, other.id, "runs_dir=kept", status=2)
    assert "not scored on the same rows" in refusal.stderr
    assert "There is no sweep" in cli("compare", status=2).stderr


def test_a_sweeps_table_marks_one_best_among_ties(cli):
    lines = cli("-m", "model=knn,baseline", "k=1,3,5", "tracking=none").stdout.splitlines()
    marks = [line.split("  ")[-1].strip() for line in lines if line[:1].isdigit()]
    assert marks == ["* best", "= tied", "= tied", "worse"]
    assert "Clearly worse: model=baseline." in lines


def test_a_sweep_compares_only_within_the_same_rows():
    text = describe_sweep(sweep("dataset=iris,wine", "model=knn,baseline"))
    assert text.count("* best") == 2
    assert "With dataset=wine:\n  Best: model=knn," in text
    assert "* best" not in describe_sweep(sweep("seed=0,1,2"))


def test_five_folds_tell_a_fair_model_from_the_baseline():
    results = sweep("dataset=diabetes", "model=ols,baseline,knn,tree", "evaluator=kfold")
    assert verdicts(mlcore.compare(results))["model=baseline"] == "worse"


@pytest.mark.slow
@pytest.mark.parametrize("evaluator", ["holdout", "kfold"])
def test_a_skewed_target_does_not_hide_a_huge_lead(shared_data, evaluator):
    ames = {"dataset": "table", "path": shared_data / "studies/ames.csv", "target": "Sale_Price"}
    models = ("model=sklearn", "estimator=Ridge,Lasso,ElasticNet,DummyRegressor")
    comparison = mlcore.compare(sweep(*models, "take=1200", evaluator=evaluator, **ames))
    assert verdicts(comparison)["estimator=DummyRegressor"] == "worse"


def test_a_single_grouped_holdout_is_tested_on_its_groups():
    frame = pd.DataFrame({"person": np.arange(400) // 5, "x": np.arange(400) // 5 % 8})
    results = sweep("model=tree,baseline", "groups=person", data=frame.assign(y=frame.x % 2))
    comparison = mlcore.compare([result.id for result in results])
    assert comparison.test == "a paired t-test on 20 groups"
    assert comparison.having("worse")


def test_testing_very_many_rows_in_blocks_changes_little(monkeypatch):
    results = sweep("dataset=line", "n=4000", "k=9,10", "evaluator=kfold")
    exact = mlcore.compare(results).standings[1].p_values
    monkeypatch.setattr("mlcore.comparison.methods._MOST_VALUES", 900)
    assert mlcore.compare(results).standings[1].p_values == pytest.approx(exact, rel=0.3)


def test_runs_ranked_by_different_metrics_are_compared_on_one():
    older = run("dataset=diabetes", "model=ols")
    newer = run("dataset=diabetes", "model=baseline", "rank_by=mae")
    comparison = mlcore.compare(older, newer)
    assert (comparison.best.id, comparison.best.score) == (older.id, older.metrics["mae"])
    assert "compared here by mae" in repr(comparison)
    assert mlcore.compare(older, newer, rank_by="rmse").best.score == older.metrics["rmse"]
    with pytest.raises(mlcore.InputError, match="no such metric"):
        mlcore.compare(older, newer, rank_by="accuracy")


def test_a_metric_that_a_run_did_not_store_is_worked_out_from_its_predictions():
    knn, baseline = sweep("model=knn,baseline")
    older = replace(knn, metrics={"accuracy": knn.score}, intervals={})
    best = mlcore.compare(older, baseline, rank_by="mcc").standings[0]
    assert best.result.score == knn.metrics["mcc"]
    assert list(best.interval) == knn.intervals["mcc"]


def test_a_run_that_lost_its_class_scores_is_not_tested_on_its_labels():
    first, _ = sweep("dataset=breast_cancer", "k=3,9", "rank_by=roc_auc")
    (first.dir / "predictions.npz").unlink()
    assert f"predictions of {first.id} do not give its roc_auc" in mlcore.compare().untested


def test_one_file_compares_however_its_columns_were_read():
    days = pd.date_range("2020-01-01", periods=12).repeat(10)
    pd.DataFrame({"day": days, "y": days.day > 6}).to_csv("days.csv", index=False)
    table = ("dataset=table", "path=days.csv")
    as_dates, as_categories = run(*table), run(*table, "categorical=day")
    assert as_dates.data["fingerprint"] != as_categories.data["fingerprint"]
    assert mlcore.compare(as_dates, as_categories).test
