"""Leave-one-out on a bare model, by its shortcut and by the plain loop."""

import numpy as np
from sklearn.base import clone, is_classifier

import mlcore


def answer(model, X):
    if isinstance(model, mlcore.PredictsWithScores):
        return model.predict_with_scores(X)
    scores = model.predict_proba(X) if is_classifier(model) else None
    return mlcore.Prediction(model.predict(X), scores)


def assert_shortcut_is_exact(variants, X, y, tolerance=1e-9, scaler=None):
    """Return how many rows the shortcut was sure of."""
    _, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
    is_asked, scaling = (sizes[codes] > 1) | (y.dtype.kind == "f"), ()
    if scaler:
        scaling = scaler.fit(X).left_out_scaling(X)
        is_asked &= ~np.isnan(scaling[1]).any(axis=1)
    rows = np.flatnonzero(is_asked)
    left_out = mlcore.LeftOut(X, y, rows, *(each[rows] for each in scaling))
    found = len(rows) and variants[0].predict_left_out(left_out, variants)
    if not found:
        return 0
    assert not hasattr(variants[0], "n_features_in_")
    sure = np.flatnonzero(~found[1])
    for variant, quick in zip(variants, found[0], strict=True):
        quick = quick if isinstance(quick, mlcore.Prediction) else mlcore.Prediction(quick)
        for index, row in zip(sure, rows[sure], strict=True):
            Z = scaler.fit(np.delete(X, row, 0)).transform(X) if scaler else X
            slow = answer(clone(variant).fit(np.delete(Z, row, 0), np.delete(y, row)), Z[[row]])
            close = {"atol": tolerance, "rtol": tolerance}
            if y.dtype.kind == "f":
                np.testing.assert_allclose(quick.values[index], slow.values[0], **close)
            else:
                assert quick.values[index] == slow.values[0]
                np.testing.assert_allclose(quick.class_scores[index], slow.class_scores[0], **close)
    return len(sure)
