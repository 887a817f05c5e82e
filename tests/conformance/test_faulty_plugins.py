"""Each check, with a plugin that breaks it and no other."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import pytest
from sklearn.base import BaseEstimator, TransformerMixin

import mlcore
from mlcore import testing


def assert_breaks(check, run_checks, factory, *arguments, **options):
    with pytest.raises(testing.ConformanceError, match=f"fails the check '{check}'") as caught:
        run_checks(factory, *arguments, **options)
    assert caught.value.check == check


class Nearest:
    """The label of the nearest training row; it passes every check."""

    def __init__(self, context):
        self.schema = context.schema

    def fit(self, X, y):
        self.X, self.y = X.astype(float), y
        return self

    def predict(self, X):
        return self.y[((X[:, None] - self.X) ** 2).sum(axis=2).argmin(axis=1)]


class OverwritesX(Nearest):
    def fit(self, X, y):
        X += 1
        return super().fit(X, y)


class Unseeded(Nearest):
    def fit(self, X, y):
        return super().fit(X, np.random.permutation(y))


class CentresTheTestRows(Nearest):
    def predict(self, X):
        return super().predict(X - X.mean(axis=0) + self.X.mean(axis=0))


class ReadsTheLabels(Nearest):
    def predict(self, X):
        return super().predict(X) * ("0" in self.schema.classes)


class ForgetsItsClasses(Nearest):
    def fit(self, X, y):
        return super().fit(X, np.unique(y, return_inverse=True)[1])


class ShortensLabels(Nearest):
    def fit(self, X, y):
        return super().fit(X, y.astype("U1") if y.dtype.kind == "U" else y)


class DescribesBadly(Nearest):
    def describe(self):
        return {"text": "one string"}


class KeepsTheRowIn(Nearest):
    def leave_one_out(self, X, y):
        return self.fit(X, y).predict(X)


class Scaled(Nearest):
    def __init__(self, context, by: Annotated[float, mlcore.Parameter(one_pass=True)] = 1.0):
        self.by = by

    def predict(self, X):
        return super().predict(X * self.by)


class IgnoresVariants(Scaled):
    def predict_variants(self, X, variants):
        return [self.predict(X) for _ in variants]


class LeavesNothingOut(Scaled):
    def leave_one_out_variants(self, X, y, variants):
        return [variant.fit(X, y).predict(X) for variant in variants]


class Voting(Scaled):
    """Has class scores, and none of the shortcuts."""

    def predict_proba(self, X):
        return 0.1 + 0.7 * (self.predict(X)[:, None] == np.unique(self.y))


class ScoresExceedOne(Voting):
    def predict_proba(self, X):
        return 2 * super().predict_proba(X)


class ScoresApart(Voting):
    def predict_with_scores(self, X):
        return mlcore.Prediction(self.predict(X), self.predict_proba(X)[:, ::-1])


class LosesScores(Voting):
    def predict_variants(self, X, variants):
        return [variant.fit(self.X, self.y).predict(X) for variant in variants]


class FitsOneVariant(Scaled):
    def fit_variants(self, X, y, variants):
        for variant in variants:
            variant.fit(X, y).by = self.by


class IgnoresTheScaling(Nearest):
    def predict_left_out(self, left_out, variants):
        X, y = left_out.X, left_out.y
        each = [
            self.fit(np.delete(X, row, 0), np.delete(y, row)).predict(X[[row]])[0]
            for row in left_out.rows
        ]
        return [np.array(each)], np.zeros(len(each), bool)


class ClaimsTheSpan(Nearest):
    depends_on_span_only = True

    def predict(self, X):
        return super().predict(X / 2)


class Centred:
    """Columns less their training means; it passes every check."""

    def __init__(self, context):
        self.schema = context.schema

    def fit(self, X, y):
        self.means = X.mean(axis=0)
        return self

    def transform(self, X):
        return X - self.means


class CentresInPlace(Centred):
    def transform(self, X):
        X -= self.means
        return X


class AddsNoise(Centred):
    def transform(self, X):
        return X + np.random.normal(size=X.shape)


class LearnsInTransform(Centred):
    def transform(self, X):
        return X - X.mean(axis=0)


class MeasuresTheLabels(Centred):
    def transform(self, X):
        return X * len("".join(self.schema.classes))


class ClaimsToBeStateless(Centred):
    stateless = True


class ScalesByAllRows(Centred):
    def left_out_scaling(self, X):
        return np.broadcast_to(X.mean(axis=0), X.shape), np.ones(X.shape)


class GroupsAllRows(Centred):
    def left_out_groups(self, X, span_only):
        return np.zeros(len(X), int)


class NeedsNineColumns(Centred):
    def transform(self, X):
        return X[:, [8]]


class Pooled(Centred):
    """The mean of each two by two pixels. It takes for granted that there are images."""

    def transform(self, X):
        height, width = self.schema.image_shape
        return X.reshape(-1, height // 2, 2, width // 2, 2).mean(axis=(2, 4)).reshape(len(X), -1)


class NeverValidates(TransformerMixin, BaseEstimator):
    """Passes the values on, whatever they are."""

    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return X


def test_the_sound_originals_pass():
    testing.check_model(Nearest)
    testing.check_model(Scaled)
    testing.check_model(Voting)
    testing.check_features(Centred)


def test_a_step_for_images_alone_is_checked_on_images():
    testing.check_features(Pooled)


def test_a_wrapped_library_is_not_held_to_scikit_learns_checks():
    lightgbm = pytest.importorskip("lightgbm")

    def light(context, trees: int = 3):
        """LightGBM."""
        kind = lightgbm.LGBMClassifier if context.schema.classes else lightgbm.LGBMRegressor
        return kind(n_estimators=trees, min_child_samples=2, verbose=-1, n_jobs=1)

    testing.check_model(light)


@pytest.mark.parametrize(
    ("check", "model"),
    [
        ("summary", lambda context: Nearest(context)),
        ("inputs_unchanged", OverwritesX),
        ("determinism", Unseeded),
        ("rows_independent", CentresTheTestRows),
        ("label_spelling", ReadsTheLabels),
        ("missing_class", ForgetsItsClasses),
        ("text_labels", ShortensLabels),
        ("description", DescribesBadly),
        ("leave_one_out", KeepsTheRowIn),
        ("one_pass", IgnoresVariants),
        ("one_pass", LeavesNothingOut),
        ("one_pass", LosesScores),
        ("one_pass", FitsOneVariant),
        ("class_scores", ScoresExceedOne),
        ("predict_with_scores", ScoresApart),
        ("predict_left_out", IgnoresTheScaling),
        ("span_only", ClaimsTheSpan),
    ],
)
def test_a_faulty_model_is_caught(check, model):
    assert_breaks(check, testing.check_model, model)


def test_a_one_pass_parameter_whose_type_suggests_no_values_needs_some():
    def moody(context, mood: Annotated[str, mlcore.Parameter(one_pass=True)] = "calm"):
        """Stretches the rows unless it is calm."""
        return IgnoresVariants(context, 1 if mood == "calm" else 10)

    with pytest.raises(testing.ConformanceError, match="pass variants="):
        testing.check_model(moody)
    with pytest.raises(testing.ConformanceError, match=r"differs from the plain loop .*wild"):
        testing.check_model(moody, variants={"mood": ["wild"]})


@pytest.mark.parametrize(
    ("check", "step"),
    [
        ("inputs_unchanged", CentresInPlace),
        ("determinism", AddsNoise),
        ("rows_independent", LearnsInTransform),
        ("label_spelling", MeasuresTheLabels),
        ("stateless", ClaimsToBeStateless),
        ("runs", NeedsNineColumns),
        ("left_out_scaling", ScalesByAllRows),
        ("left_out_groups", GroupsAllRows),
        ("scikit_learn", NeverValidates),
    ],
)
def test_a_faulty_feature_step_is_caught(check, step):
    assert_breaks(check, testing.check_features, step)


def test_scikit_learns_checks_apply_to_models_and_can_be_skipped():
    class Careless(Nearest, BaseEstimator):
        """Validates nothing."""

        def __init__(self):
            pass

    assert_breaks("scikit_learn", testing.check_model, Careless)
    testing.check_model(Careless, skip=["scikit_learn"])


def test_a_component_that_refuses_every_sample_asks_for_data():
    def picky():
        """Takes nothing."""
        raise mlcore.InputError("It needs sound.")

    with pytest.raises(mlcore.InputError, match=r"pass data=\. It needs sound"):
        testing.check_features(picky)


def sorts_the_rows(data):
    data.X.sort(axis=0)
    yield range(20), range(20, 30)


@pytest.mark.parametrize(
    ("check", "evaluator"),
    [
        ("inputs_unchanged", sorts_the_rows),
        ("disjoint_splits", lambda data: [(range(20), range(19, 30))]),
        ("disjoint_splits", lambda data: [(range(20), [25, 25])]),
        ("disjoint_splits", lambda data: [(range(20), [len(data)])]),
        ("determinism", lambda data: [np.split(np.random.permutation(len(data)), 2)]),
        ("label_spelling", lambda data: [(range(20), [20 + len(data.schema.classes[0])])]),
    ],
)
def test_a_faulty_evaluator_is_caught(check, evaluator):
    assert_breaks(check, testing.check_evaluator, evaluator, skip=["summary"])


@pytest.mark.parametrize(
    ("check", "dataset"),
    [
        ("structure", lambda: replace(mlcore.make_dataset([1, 2], ["a", "b"]), y=np.array([1, 2]))),
        ("determinism", lambda: (np.random.normal(size=4), [0, 1, 0, 1])),
        ("label_spelling", lambda: ([1, 2, 3], ["yes", "Yes", "no"])),
        ("disjoint_parts", lambda: mlcore.make_dataset([1, 2, 1], [0, 1, 0], is_test=[0, 0, 1])),
    ],
)
def test_a_faulty_dataset_is_caught(check, dataset):
    assert_breaks(check, testing.check_dataset, dataset, skip=["summary"])


def test_a_dataset_that_rewrites_its_file_is_caught():
    def tidying(path: Path):
        """Numbers, which it writes back in its own format."""
        values = np.loadtxt(path)
        np.savetxt(path, values)
        return values, values

    Path("values.txt").write_text("1\n2\n3\n")
    assert_breaks("inputs_unchanged", testing.check_dataset, tidying, {"path": "values.txt"})


def mean_error(actual, predicted):
    return np.abs(actual - predicted).mean()


def sorts_its_arguments(actual, predicted):
    error = mean_error(actual, predicted)
    actual.sort()
    return error


@pytest.mark.parametrize(
    ("check", "function", "traits"),
    [
        ("runs", lambda actual, predicted: actual - predicted, {}),
        ("inputs_unchanged", sorts_its_arguments, {}),
        ("row_order", lambda actual, predicted: mean_error(actual[:9], predicted[:9]), {}),
        ("direction", mean_error, {"lower_is_better": False}),
        ("bounds", mean_error, {"bounds": (0, 1)}),
        ("small_folds", lambda actual, predicted: np.sort(abs(actual - predicted))[-2], {}),
        ("by_row", mean_error, {"by_row": lambda actual, predicted: (actual - predicted) ** 3}),
    ],
)
def test_a_faulty_metric_is_caught(check, function, traits):
    @mlcore.traits(**{"tasks": ["regression"], "lower_is_better": True} | traits)
    def faulty(actual, predicted):
        """A metric with one fault."""
        return function(actual, predicted)

    assert_breaks(check, testing.check_metric, faulty)
