import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import mlcore


def try_every_test(X, is_member):
    tests = [
        (np.sum(((column > threshold) == direct) == is_member), -feature, threshold, direct)
        for feature, column in enumerate(X.T)
        for threshold in np.unique(column)[:-1]
        for direct in (True, False)
    ]
    _, feature, threshold, direct = max(tests)
    return -feature, threshold, "direct" if direct else "reversed"


@settings(max_examples=100)
@given(st.integers(0, 2**32 - 1), st.sampled_from([np.uint8, np.int64, np.float32]))
def test_stumps_and_predictions_follow_the_definition(seed, dtype):
    random = np.random.default_rng(seed)
    X = (2 * random.integers(0, 4, (12, 3))).astype(dtype)
    y = random.choice(list("abcd")[: random.integers(2, 5)], 12)
    queries, classes = random.integers(-1, 8, (20, 3)), np.unique(y)
    assume(len(classes) > 1)
    model = mlcore.component("model", "stump").fit(X, y)

    expected = {label: try_every_test(X, y == label) for label in classes[len(classes) == 2 :]}
    stumps = model.describe()["stumps"]
    assert {s["label"]: (s["feature"], s["threshold"], s["direction"]) for s in stumps} == expected
    for query, predicted in zip(queries, model.predict(queries), strict=True):
        if len(classes) == 2:
            f, t, direction = expected[classes[1]]
            assert (predicted == classes[1]) == ((query[f] > t) == (direction == "direct"))
        else:
            shares = [
                np.mean(y[(X[:, f] > t) == (query[f] > t)] == label)
                for label, (f, t, _) in expected.items()
            ]
            assert predicted == classes[np.argmax(shares)]


@pytest.mark.parametrize(
    ("positive", "line"),
    [("no", "no if age <= 2 (feature 0, reversed)"), (None, "yes if age > 2 (feature 0, direct)")],
)
def test_two_classes_share_the_positive_label_s_stump(positive, line):
    described = {"columns": ("age",), "classes": ("no", "yes"), "positive": positive}
    model = mlcore.component("model", "stump", **described).fit([[1], [2], [3]], [0, 0, 1])
    assert model.describe()["text"] == [line]
    assert model.describe()["thresholds"] == [{"feature": 0, "value": 2}]


def test_probabilities_are_the_training_shares_on_each_side():
    X = np.arange(8)[:, None]
    model = mlcore.component("model", "stump").fit(X, list("abaaabbb"))
    np.testing.assert_allclose(model.predict_proba([[0], [7]]), [[0.8, 0.2], [0, 1]])
