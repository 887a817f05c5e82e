import numpy as np
import pytest

import mlcore
from support import add_plugin, right, run

TWO_COMPONENTS = {"name": "pca", "n_components": 2}


@pytest.fixture(scope="module")
def digits():
    return mlcore.component("dataset", "digits")


def chain(data, *steps):
    return mlcore.component("features", "chain", data=data, steps=list(steps))


def test_steps_are_fitted_and_applied_in_order(digits):
    train, test = digits.X[:100], digits.X[100:]
    standard = mlcore.component("features", "standard").fit(train)
    pca = mlcore.component("features", "pca", n_components=2).fit(standard.transform(train))
    both = chain(digits, "standard", TWO_COMPONENTS).fit(train)
    assert np.array_equal(both.transform(test), pca.transform(standard.transform(test)))
    assert list(both.get_feature_names_out(digits.schema.columns)) == ["pca0", "pca1"]


def test_the_image_shape_survives_steps_that_keep_the_pixels(digits):
    counts = chain(digits, "raw", "binarized", "rowcol").fit_transform(digits.X)
    assert np.array_equal(counts[:, :8], (digits.X > 8).reshape(-1, 8, 8).sum(axis=2))


def test_the_scale_does_not_survive_a_step_that_changes_values(digits):
    twice = chain(digits, "binarized", "binarized").fit_transform(digits.X)
    assert np.array_equal(twice, digits.X > 8)


def test_profiles_are_binarized_as_a_table(digits):
    counts = chain(digits, "rowcol").fit_transform(digits.X)
    bits = chain(digits, "rowcol", "binarized").fit_transform(digits.X)
    assert np.array_equal(bits[:, 1], counts[:, 1] > np.median(counts[:, 1]))


@pytest.mark.parametrize(
    "first", ["rowcol", {"name": "pca", "n_components": 16}, {"name": "chain", "steps": ["pca"]}]
)
@pytest.mark.parametrize("second", ["edges", {"name": "chain", "steps": ["edges"]}])
def test_sixteen_derived_columns_do_not_pass_for_an_image(digits, first, second):
    with pytest.raises(mlcore.InputError, match="edges needs images"):
        chain(digits, first, second)


@pytest.mark.parametrize(
    ("steps", "stateless"),
    [(["binarized", "edges"], True), (["edges", "binarized"], False), (["raw", "standard"], False)],
)
def test_a_chain_is_stateless_only_when_every_step_is(digits, steps, stateless):
    assert mlcore.is_stateless(chain(digits, *steps)) == stateless


@pytest.mark.parametrize(("steps", "message"), [([], "is empty"), (["pcaa"], "Did you mean pca")])
def test_bad_steps_are_refused(digits, steps, message):
    with pytest.raises(mlcore.InputError, match=message):
        chain(digits, *steps)


MIRROR = """
    import mlcore

    class Mirror:
        keeps_image_shape = DECLARED

        def fit(self, X, y):
            return self

        def transform(self, X):
            return X.reshape(-1, 8, 8)[:, :, ::-1].reshape(-1, 64)

    @mlcore.hookimpl
    def register_features(register):
        register(Mirror, name="mirror")
"""


def test_a_plugins_image_step_feeds_another(monkeypatch):
    add_plugin(monkeypatch, MIRROR.replace("DECLARED", "True"))
    mirrored = run("dataset=digits", "features=chain", "steps=[mirror,rowcol]")
    # Mirroring only reorders the counts, which changes no distance.
    assert right(mirrored) == right(run("dataset=digits", "features=rowcol"))


def test_an_undeclared_image_step_is_told_what_to_declare(monkeypatch):
    add_plugin(monkeypatch, MIRROR.replace("DECLARED", "False"))
    with pytest.raises(mlcore.InputError, match="keeps_image_shape = True"):
        run("dataset=digits", "features=chain", "steps=[mirror,rowcol]")
