"""Whatever the feature step, what needs scaled columns gets them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, RobustScaler, StandardScaler

import mlcore
from mlcore.components.context import Context
from mlcore.components.discovery import load_plugins
from mlcore.engine.features import FeaturePlan
from support import run


def plan_for(data, features):
    context = Context(load_plugins().registry, 0, data.schema, scale_matters=True)
    return FeaturePlan(context, context.registry.check("features", features), data.has_gaps)


@pytest.mark.parametrize(
    ("overrides", "steps"),
    [
        (["features=raw"], []),
        (["features=minmax"], [MinMaxScaler()]),
        (["features=pca"], [StandardScaler(), PCA(0.95)]),
        (["features=chain", "steps=[raw,pca]"], [PCA(0.95)]),
        (["features=chain", "steps=[minmax,pca]"], [MinMaxScaler(), PCA(0.95)]),
        (["features=sklearn", "estimator=RobustScaler"], [RobustScaler()]),
        (
            ["features=sklearn", "estimator=PCA", "params.n_components=2"],
            [StandardScaler(), PCA(2)],
        ),
        (["features=kbest", "n_columns=4"], [SelectKBest(k=4), StandardScaler()]),
        (["features=polynomial"], [PolynomialFeatures(include_bias=False), StandardScaler()]),
    ],
)
def test_a_run_equals_the_pipeline_that_scales_in_the_right_place(overrides, steps):
    data = mlcore.component("dataset", "breast_cancer")
    train, test = train_test_split(np.arange(len(data)), random_state=0)
    oracle = make_pipeline(*steps, KNeighborsClassifier()).fit(data.X[train], data.y[train])
    predictions = run("dataset=breast_cancer", *overrides).predictions
    assert set(predictions.row) == set(test)
    assert (predictions.predicted == data.labels(oracle.predict(data.X[predictions.row]))).all()


@pytest.mark.parametrize(
    ("dataset", "features", "scaled"),
    [
        ("wine", "pca", "before pca"),
        ("wine", "kbest", "after kbest"),
        ("wine", "auto", None),
        ("wine", "binarized", None),
        ("iris", "pca", None),
        ("iris", "polynomial", "after polynomial"),
    ],
)
def test_scaling_is_added_only_where_units_differ(dataset, features, scaled):
    assert plan_for(mlcore.component("dataset", dataset), features).scaled == scaled


@pytest.mark.parametrize(
    "features",
    ["standard", "minmax", "kbest", {"name": "chain", "steps": ["kbest", "minmax", "standard"]}],
)
def test_indicators_stay_0_or_1_and_origins_lead_back_to_the_users_units(features):
    random = np.random.default_rng(0)
    X = np.c_[random.normal(500, 30, 60), np.arange(60) < 2]
    data = mlcore.make_dataset(
        X,
        X[:, 0] > 500,
        columns=["price", "kind"],
        categories={"kind": ["usual", "rare"]},
        mixed_units=True,
    )
    _, output, schema = plan_for(data, features).fit(data.X, data.y)
    frame, price = pd.DataFrame(output, columns=schema.columns), schema.origin(0)
    assert frame["kind=rare"].tolist() == X[:, 1].tolist()
    assert frame["price"].abs().max() < 4
    assert (price.column, price.role) == ("price", "value")
    np.testing.assert_allclose(frame["price"] * price.scale + price.shift, X[:, 0])


def test_an_imputer_gets_the_gaps_to_fill():
    data = mlcore.make_dataset([1, 2, 9, np.nan], [0, 1, 0, 1])
    plan = plan_for(data, {"name": "sklearn", "estimator": "SimpleImputer"})
    assert plan.fit(data.X, data.y)[1][-1].tolist() == [4, 1]


def test_a_class_that_does_not_transform_is_refused():
    with pytest.raises(mlcore.InputError, match=r"features\.estimator=GaussianNB is not"):
        run("features=sklearn", "estimator=GaussianNB")
