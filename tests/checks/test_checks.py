import numpy as np
import pandas as pd
import pytest

import mlcore
from support import run


def notes(*overrides, data=None):
    """Other than on tied votes, which any large kNN run has."""
    found = run(*overrides, data=data).notes
    return " ".join(note for note in found if "A tied vote" not in note)


@pytest.fixture
def frame():
    """A sound problem: `y` follows `a`, with noise."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(200, 3)), columns=["a", "b", "c"])
    return frame.assign(y=np.where(frame.a + random.normal(0, 0.3, 200) > 0, "up", "down"))


@pytest.mark.parametrize(
    "overrides",
    [
        *(f"seed={seed}" for seed in range(4)),
        *(f"variant=uci evaluator={name}" for name in ("loo", "kfold", "swap", "curve")),
        *(f"dataset={name}" for name in ("wine", "digits", "breast_cancer", "gaussians")),
        "classes=[setosa,virginica]",
        "positive=setosa",
        "features=pca",
        "features=binarized",
        "model=baseline",
        "model=baseline evaluator=loo",
        "dataset=diabetes model=ols",
        "dataset=diabetes model=baseline",
        "dataset=line model=ols evaluator=loo",
    ],
)
def test_a_sound_experiment_gets_no_note(overrides):
    assert notes(*overrides.split()) == ""


def test_mnist_gets_no_note(mnist_path):
    assert notes("dataset=mnist", f"path={mnist_path}", "take=2000") == ""


def test_a_dominant_column_is_named_only_where_scale_matters(frame):
    frame.b *= 1000
    assert "Column b dominates" in notes("features=raw", data=frame)
    assert notes("features=standard", data=frame) == ""
    assert notes("features=raw", "model=stump", data=frame) == ""


@pytest.mark.parametrize(
    "leak",
    [
        lambda up, noise: np.where(up, "yes", "no"),
        lambda up, noise: up * 5 + 2,
        lambda up, noise: up + noise / 100,
        lambda up, noise: np.where(up, noise, np.nan),
        lambda up, noise: np.where(up, np.exp(noise), 0),
        lambda up, noise: np.where(up, np.where(noise > 0, "p", "q"), "r"),
    ],
)
def test_a_column_that_restates_the_class_is_named(frame, leak):
    frame.insert(0, "leak", leak(frame.y == "up", frame.c))
    assert "Column leak gives away the target y" in notes(data=frame)


def test_a_column_that_restates_a_number_is_named(frame):
    frame["y"] = frame.b * 1.2 + 7
    assert "drop=b" in notes("model=ols", data=frame)


def test_a_strong_but_honest_predictor_of_a_number_is_not_named(frame):
    frame["y"] = frame.b + frame.pop("c") / 15
    assert notes("model=ols", data=frame) == ""


@pytest.mark.parametrize("evaluator", ["holdout", "kfold", "loo"])
def test_copies_of_training_rows_are_counted(frame, evaluator):
    doubled = pd.concat([frame, frame[:50]])
    found = notes(f"evaluator={evaluator}", data=doubled)
    assert "duplicate a training row" in found
    assert evaluator != "loo" or "100 of 250 test rows" in found


def test_rows_that_repeat_by_design_or_by_chance_are_not_noted(frame):
    assert "duplicate" not in notes("evaluator=resub", data=pd.concat([frame, frame]))
    assert "duplicate" not in notes(data=frame.round())


@pytest.mark.parametrize("evaluator", ["holdout", "kfold"])
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_noise_is_no_better_than_what_the_baseline_really_scores(frame, evaluator, task):
    frame["y"] = frame.pop("a") if task == "regression" else frame.pop("a") > 0.5
    common = [f"evaluator={evaluator}"]
    baseline = mlcore.run(*common, "model=baseline", "tracking=none", data=frame).score
    assert f"(model=baseline) gets {baseline:z.3f}" in notes(*common, data=frame)


def test_a_test_class_that_was_never_trained_on_is_named(frame):
    frame.loc[199, "y"] = "odd"
    for overrides in (["evaluator=loo"], ["evaluator=kfold"], ["shuffle=false"]):
        found = notes(*overrides, data=frame)
        assert "cannot be predicted: odd" in found
        assert "classes=[down,up]" in found
    assert notes("evaluator=loo", "classes=[down,up]", data=frame) == ""


def test_the_baseline_is_the_same_at_any_scale_of_the_target():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(40, 2)), random.normal(size=40)
    plain, huge = (notes("model=ols", data=(X, y * scale)) for scale in (1, 1e200))
    assert "no better than the baseline" in plain
    assert huge == plain


def test_a_sample_number_is_named_only_in_a_file_sorted_by_class(frame):
    def numbered(rows):
        return rows.assign(sample=np.arange(len(rows)) * 3 + 1000)[["sample", *rows]]

    assert "Column sample gives away" in notes(data=numbered(frame.sort_values("y")))
    assert notes(data=numbered(frame)) == ""


@pytest.mark.parametrize(
    ("table", "columns"),
    [
        ("bike_sharing", "casual, registered together"),
        ("mice_protein", "Genotype, Treatment, Behavior together"),
    ],
)
def test_columns_that_give_the_target_away_together_are_named(table, columns, shared_data):
    path = shared_data / "studies" / f"{table}.csv"
    assert any(columns in note for note in run("model=baseline", dataset="table", path=path).notes)


def test_a_target_that_is_a_product_of_two_columns_is_named():
    X = np.random.default_rng(0).uniform(1, 9, (200, 4))
    notes = run("model=baseline", data=(X, X[:, 1] * X[:, 3])).notes
    assert any("1 (x1), 3 (x3) together give" in note for note in notes)


@pytest.mark.parametrize("table", ["concrete", "insurance", "credit_data", "default"])
def test_ordinary_tables_give_nothing_away(table, shared_data):
    path = shared_data / "studies" / f"{table}.csv"
    assert not any("away" in n for n in run("model=baseline", dataset="table", path=path).notes)


@pytest.mark.parametrize("evaluator", ["kfold repeats=2", "loo"])
def test_rows_that_cause_most_of_the_error_are_named(frame, evaluator):
    frame.y = frame.a + np.random.default_rng(1).normal(0, 0.1, len(frame))
    overrides = f"model=ols evaluator={evaluator}".split()
    assert "squared error" not in notes(*overrides, data=frame)
    frame.loc[17, "y"] = 25
    assert "Row 17 causes over half" in notes(*overrides, data=frame)
    frame.loc[[40, 90], "y"] = 30, 30
    assert "Rows 40, 90 cause over half" in notes(*overrides, data=frame)


def test_years_of_school_are_not_taken_for_schools(frame):
    random = np.random.default_rng(0)
    for school, is_noted in ((np.arange(200) % 20, True), (random.binomial(40, 0.1, 200), False)):
        table = frame.assign(school=school, y=school + random.normal(size=200))
        assert len(set(school)) >= 10
        assert ("groups=school" in notes("target=y", data=table)) == is_noted
