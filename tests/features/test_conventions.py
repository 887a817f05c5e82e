import numpy as np
import pytest
import skops.io
from sklearn.utils.estimator_checks import check_estimator

import mlcore

STEPS = ["raw", "binarized", "standard", "minmax", "pca", "polynomial", "kbest", "chain"]


@pytest.mark.parametrize("name", STEPS)
def test_scikit_learn_conventions_hold(name):
    check_estimator(mlcore.component("features", name), on_skip=None)


@pytest.mark.parametrize("name", [*STEPS, "rowcol", "edges"])
def test_a_fitted_step_names_its_columns_and_survives_saving(name):
    digits = mlcore.component("dataset", "digits")
    step = mlcore.component("features", name, data=digits).fit(digits.X, digits.y)
    saved = skops.io.dumps(step)
    loaded = skops.io.loads(saved, trusted=skops.io.get_untrusted_types(data=saved))
    output = step.transform(digits.X)
    assert np.array_equal(loaded.transform(digits.X), output)
    assert len(set(loaded.get_feature_names_out(digits.schema.columns))) == output.shape[1]
