import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import mlcore
from mlcore.encoding import TableEncoder

SCHEMA = mlcore.Schema(columns=("n", "hue"), categories={"hue": tuple("abcdefgh")})


@pytest.mark.parametrize("seed", range(10))
def test_encoding_equals_scikit_learns_on_the_training_rows(seed):
    random = np.random.default_rng(seed)
    X = np.c_[random.normal(size=40), random.integers(0, 8, 40)]
    X[random.random(X.shape) < 0.2] = np.nan
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    oracle = make_column_transformer(
        (SimpleImputer(strategy="median"), [0]),
        (make_pipeline(SimpleImputer(strategy="most_frequent"), one_hot), [1]),
    )
    encoded = TableEncoder(SCHEMA).fit(X[:12]).transform(X)
    np.testing.assert_allclose(encoded, oracle.fit(X[:12]).transform(X))


def test_only_the_categories_of_training_rows_get_a_column():
    encoder = TableEncoder(SCHEMA).fit(np.array([[1.0, 2], [2, 0]]))
    assert encoder.get_feature_names_out().tolist() == ["n", "hue=a", "hue=c"]


def test_a_column_with_no_training_value_is_zero():
    encoder = TableEncoder(SCHEMA).fit(np.full((3, 2), np.nan))
    assert encoder.transform(np.array([[np.nan, 0], [np.nan, np.nan]])).tolist() == [[0, 0]] * 2


def test_too_many_categories_are_refused_with_the_column_to_drop():
    frame = pd.DataFrame({"town": [f"t{i}" for i in range(10_001)] * 2, "y": ["a", "b"] * 10_001})
    with pytest.raises(mlcore.InputError, match=r"limit is 10,000 columns.*drop=town"):
        mlcore.run("evaluator=resub", "tracking=none", data=frame)
