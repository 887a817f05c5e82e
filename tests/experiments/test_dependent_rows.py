"""Splits that keep a subject's rows together, or respect time."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import TimeSeriesSplit

import mlcore
from support import run

GROUPED = ["holdout", "swap", "kfold", "curve", "loo"]


def visits(column="patient_id", shared=True):
    """Thirty patients seen six times. Only remembering a patient tells the label."""
    random = np.random.default_rng(0)
    patient = np.repeat(np.arange(30), 6)
    frame = pd.DataFrame(random.normal(size=(30, 5))[patient], columns=list("abcde"))
    frame += 0.05 * random.normal(size=frame.shape)
    labels = patient % 2 if shared else random.integers(2, size=len(patient))
    return frame.assign(**{column: [f"p{number}" for number in patient]}, label=labels)


def series(rows=120):
    random = np.random.default_rng(0)
    day = random.permutation(rows) // 3
    frame = pd.DataFrame({"day": pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D")})
    return frame.assign(x=random.normal(size=rows), y=day + random.normal(size=rows))


def splits(evaluator, data, **parameters):
    return mlcore.component("evaluator", evaluator, data=data, **parameters).splits


@pytest.mark.parametrize("evaluator", GROUPED)
@pytest.mark.parametrize("groups", [None, "patient_id"])
def test_an_id_that_repeats_keeps_its_rows_together(evaluator, groups):
    frame = visits()
    for split in splits(evaluator, frame, groups=groups):
        assert set(frame.patient_id[split.train]).isdisjoint(frame.patient_id[split.test])


def test_the_default_score_is_the_honest_one():
    honest, flattered = (run("evaluator=kfold", groups=g, data=visits()) for g in (None, "none"))
    assert honest.score < 0.7 < 0.9 < flattered.score
    assert any("groups=none" in note for note in honest.notes)


def test_an_id_that_says_nothing_of_the_target_groups_nothing():
    assert run(data=visits(shared=False)).evaluation["dependence"] == "none"


def test_rows_without_an_id_stay_together():
    frame = visits()
    frame.loc[::20, "patient_id"] = None
    for split in splits("kfold", frame):
        assert frame.patient_id.isna()[split.test].sum() in (0, 9)


def test_mice_are_grouped_by_the_start_of_their_id(shared_data):
    path, drop = shared_data / "studies" / "mice_protein.csv", ["Genotype", "Treatment", "Behavior"]
    result = run("evaluator=kfold", dataset="table", path=path, drop=drop)
    assert "the start of MouseID" in result.evaluation["description"]
    assert result.score < 0.75


def test_groups_on_a_column_that_groups_nothing_is_pointed_out():
    assert any("groups nothing" in note for note in run("groups=a", data=visits()).notes)


def test_a_category_that_looks_like_a_subject_is_offered_groups():
    notes = run(data=visits("patient")).notes
    assert any("groups=patient tests" in note for note in notes)
    assert any("groups=who tests" in note for note in run(data=visits("who")).notes)


def test_rolling_in_file_order_is_scikit_learns():
    data = np.zeros((103, 1)), np.arange(103.0) / 2
    expected = TimeSeriesSplit(4, gap=3).split(data[0])
    for split, (train, test) in zip(splits("rolling", data, folds=4, gap=3), expected, strict=True):
        assert (split.train.tolist(), split.test.tolist()) == (train.tolist(), test.tolist())


@pytest.mark.parametrize("evaluator", ["holdout", "rolling"])
def test_test_rows_come_strictly_later(evaluator):
    frame = series(121)
    for split in splits(evaluator, frame, time="day"):
        assert frame.day[split.train].max() < frame.day[split.test].min()


def test_dates_under_a_random_split_are_pointed_out():
    def noted(*settings):
        return any("time=day" in note for note in run("model=ols", *settings, data=series()).notes)

    assert noted()
    assert noted("evaluator=rolling")
    assert not noted("time=day")


@pytest.mark.parametrize(
    ("settings", "inner"),
    [
        ("shuffle=false", {"name": "rolling", "time": None}),
        ("time=day", {"name": "rolling", "time": "day"}),
        ("evaluator=rolling time=day gap=2 folds=2", {"name": "rolling", "time": "day", "gap": 2}),
        ("time=day tune.evaluator=holdout", {"name": "holdout", "time": "day"}),
        ("evaluator=kfold folds=3", {"name": "kfold", "folds": 3}),
    ],
)
def test_tuning_splits_the_way_the_outer_evaluator_does(settings, inner):
    result = run("tune.k=[1,3]", *settings.split(), data=series())
    assert result.config["tune"]["evaluator"].items() >= inner.items()


def test_tuning_keeps_the_groups_that_were_found():
    result = run("tune.k=[1,3]", data=visits())
    assert result.config["tune"]["evaluator"]["groups"] == "patient_id"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("time=patient_id", "holds text"),
        ("time=a groups=patient_id", "Keep one"),
        ("evaluator=rolling gap=100", "Lower gap"),
    ],
)
def test_a_split_that_cannot_be_made_is_refused(settings, message):
    with pytest.raises(mlcore.InputError, match=message):
        run(*settings.split(), data=visits())


def test_splits_that_would_fill_the_memory_are_refused():
    with pytest.raises(mlcore.InputError, match="limit for this many rows is 10,000 splits"):
        run("dataset=line", "n=20000", "model=ols", "evaluator=kfold", "folds=1000", "repeats=100")


def dependence(frame):
    return mlcore.component("evaluator", "holdout", data=frame).dependence


@pytest.mark.parametrize("spelling", ["{}_{}", "{}-visit{}", "{0} {2}", "{0}{2}"])
def test_the_rows_of_a_subject_may_be_numbered_or_lettered(spelling):
    frame = visits()
    ids = [spelling.format(p, i % 6, "abcdef"[i % 6]) for i, p in enumerate(frame.patient_id)]
    ids[1] = ids[0]
    for split in splits("kfold", frame.assign(patient_id=ids)):
        assert set(frame.patient_id[split.train]).isdisjoint(frame.patient_id[split.test])


def test_too_few_subjects_to_be_found_stay_together_when_named():
    """The inner evaluator names the column, and sees only the subjects that a split trains on."""
    frame = visits()[:48]
    numbered = frame.assign(patient_id=[f"{p}_{i % 6}" for i, p in enumerate(frame.patient_id)])
    for split in splits("kfold", numbered, groups="patient_id"):
        assert set(frame.patient_id[split.train]).isdisjoint(frame.patient_id[split.test])


def test_one_huge_target_does_not_hide_the_subjects():
    frame = visits()
    assert dependence(frame.assign(label=frame.a.mask(frame.index == 0, 1e6))) == "groups"


def test_a_few_ids_that_collide_group_nothing():
    ids = [f"k{row}" for row in range(180)]
    ids[1], ids[13] = ids[0], ids[12]
    assert dependence(visits().assign(patient_id=ids)) == "none"


def test_other_dates_are_no_cause_for_a_note_once_time_is_named():
    frame = series()
    frame.insert(0, "year", np.arange(len(frame)) // 10)
    assert not any("holds dates" in note for note in run("time=year", data=frame).notes)


@pytest.mark.parametrize(
    "settings", ["evaluator=kfold folds=12", "evaluator=swap", "evaluator=rolling folds=3"]
)
def test_inner_folds_are_no_more_than_the_training_rows(settings):
    result = run("model=ridge", "tune.alpha=[1,2]", *settings.split(), data=series(12))
    assert len(result.tuned) == len(result.folds)


def test_a_named_id_that_repeats_now_and_then_is_not_cut_to_its_site():
    ids = [f"{'AB'[row % 2]}-{row % 170}" for row in range(180)]
    frame = visits().assign(patient_id=ids)
    assert len(splits("loo", frame, groups="patient_id")) == 170
