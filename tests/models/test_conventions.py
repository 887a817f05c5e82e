import json

import numpy as np
import pytest
import skops.io
from sklearn.utils.estimator_checks import check_estimator

import mlcore


@pytest.mark.parametrize("name", ["ols", "stump", "rule"])
def test_scikit_learn_conventions_hold(name):
    check_estimator(mlcore.component("model", name), on_skip=None)


@pytest.mark.parametrize(
    ("dataset", "name", "parameters"),
    [
        ("iris", "stump", {}),
        ("iris", "rule", {}),
        ("iris", "rule", {"rules": "petal_length < 2 -> setosa; virginica"}),
    ],
)
def test_a_fitted_model_and_its_description_survive_saving(dataset, name, parameters):
    data = mlcore.component("dataset", dataset)
    model = mlcore.component("model", name, data=data, **parameters).fit(data.X, data.y)
    saved = skops.io.dumps(model)
    loaded = skops.io.loads(saved, trusted=skops.io.get_untrusted_types(data=saved))
    assert np.array_equal(loaded.predict(data.X), model.predict(data.X))
    assert json.loads(json.dumps(loaded.describe(), allow_nan=False)) == model.describe()


@pytest.mark.parametrize("name", ["stump", "rule"])
def test_one_class_or_constant_columns_still_give_a_model(name):
    model = mlcore.component("model", name)
    assert model.fit([[1], [2]], ["a", "a"]).predict([[5]]).tolist() == ["a"]
    assert model.describe()["text"] == ["always a"]
    assert model.fit([[1], [1], [1]], ["a", "a", "b"]).predict([[5]]).tolist() == ["a"]
