import numpy as np
import pytest

import mlcore

PEOPLE = mlcore.make_dataset(
    [[20, 0, 1], [40, 1, 0], [60, 2, 1], [np.nan, np.nan, 0]],
    ["<=50K", ">50K", ">50K", "don't know"],
    columns=["hours per week", "job", "sex=male"],
    categories={"job": ["<1 year", "oil and gas", "O'Neil's"]},
)


def fit(rules, **parameters):
    model = mlcore.component("model", "rule", data=PEOPLE, rules=rules, **parameters)
    return model.fit(PEOPLE.X, PEOPLE.y)


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        ("hours per week < 40", [0]),
        ("hours per week<=40", [0, 1]),
        ("x0 > 4e1", [2]),
        ("x0>=40", [1, 2]),
        ("x0 == 40", [1]),
        ("x0 = 40", [1]),
        ("x0 != 40", [0, 2]),
        ("x0>-1", [0, 1, 2]),
        ("'hours per week' > 20 and x0 < 60", [1]),
        ("job == <1 year", [0]),
        ("job == 'oil and gas'", [1]),
        ("job != O'Neil's AND x0 > 0", [0, 1]),
        ("sex=male > 0", [0, 2]),
    ],
)
def test_conditions_match_these_rows_and_never_a_gap(condition, rows):
    predicted = PEOPLE.labels(fit(f"{condition} -> >50K; <=50K").predict(PEOPLE.X))
    assert np.flatnonzero(predicted == ">50K").tolist() == rows


@pytest.mark.parametrize("join", [list, ";".join, "\n".join])
def test_the_first_matching_rule_wins(join):
    model = fit(join(["x0 < 30 -> <=50K", "x0 < 99 -> >50K", "don't know", ""]))
    assert np.array_equal(model.predict(PEOPLE.X), PEOPLE.y)


def test_a_rule_may_name_a_class_that_the_training_rows_lack():
    model = fit("don't know").fit(PEOPLE.X[:1], PEOPLE.y[:1])
    assert list(PEOPLE.labels(model.predict(PEOPLE.X[:1]))) == ["don't know"]


@pytest.mark.parametrize("y", [["3", "9"], [3, 9], [3.0, 9.0]])
def test_without_a_dataset_labels_match_by_text(y):
    model = mlcore.component("model", "rule", rules="x0 > 128 -> 9; 3")
    assert model.fit(np.uint8([[128], [129]]), y).predict(np.uint8([[128], [129]])).tolist() == y


def test_only_numbers_are_described_as_thresholds():
    learned = fit("x0 > 30 and job == <1 year -> >50K; <=50K").describe()
    assert learned["thresholds"] == [{"feature": 0, "value": 30}]
    assert learned["text"][-1] == "otherwise <=50K"


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (" ; ", "is empty"),
        ("hours per weak > 1 -> >50K", "Did you mean hours per week"),
        ("x3 > 1 -> >50K", "no column 'x3'"),
        ("x0 > 1 -> rich", "no label 'rich'"),
        ("x0 > 1", "leads to no label"),
        ("x0 -> >50K", "compares nothing"),
        ("x0 > 1 or x0 < 0 -> >50K", "is not one"),
        ("x0 > nan -> >50K", "is not one"),
        ("x0 > len('ab') -> >50K", "is not one"),
        ("job > 1 -> >50K", "use == or !="),
        ("job == cook -> >50K", "no category 'cook'"),
        (">50K; x0 > 1 -> <=50K", "never reached"),
        ("x0 > 0 -> >50K", "no rule matches a row with hours per week missing"),
        ("x0 > 20 and job != <1 year -> >50K", "with hours per week 20, job <1 year"),
    ],
)
def test_a_mistake_is_explained(rules, message):
    with pytest.raises(mlcore.InputError, match=rf"model\.rules.*{message}"):
        fit(rules).predict(PEOPLE.X)


def test_a_feature_beside_rules_is_refused():
    with pytest.raises(mlcore.InputError, match="give feature or rules"):
        fit(">50K", feature=0)
