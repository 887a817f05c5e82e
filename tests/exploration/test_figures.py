import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.stats.contingency import association
from sklearn.feature_selection import f_classif, r_regression

import mlcore
from mlcore.pages.moments import GroupMoments


def figures(found, key):
    return [column[key] for column in found.columns]


@given(st.integers(0, 999), st.integers(1, 300), st.sampled_from([1, 3, 5000]), st.booleans())
def test_moments_equal_numpy_whatever_the_groups_gaps_and_offset(seed, rows, width, gaps):
    random = np.random.default_rng(seed)
    X = 1e9 + random.normal(size=(rows, width))
    X[1:][gaps & (random.random((rows - 1, width)) < 0.3)] = np.nan
    y, is_test = random.choice(list("abc"), rows), random.random(rows) < 0.3
    overall = GroupMoments(mlcore.make_dataset(X, y, is_test=is_test)).overall
    np.testing.assert_allclose(overall.mean, np.nanmean(X, axis=0), rtol=1e-14)
    np.testing.assert_allclose(overall.deviation, np.nanstd(X - 1e9, axis=0), atol=1e-5)


def test_columns_are_ranked_as_the_anova_f_ranks_them_and_are_not_scaled():
    data, found = mlcore.component("dataset", "wine"), mlcore.explore("dataset=wine", "model=knn")
    order = np.argsort(-f_classif(data.X, data.y)[0])
    assert found.ranking == [data.schema.columns[column] for column in order]
    assert figures(found, "mean") == pytest.approx(data.X.mean(axis=0))


def test_columns_are_ranked_by_correlation_with_a_number():
    data, found = mlcore.component("dataset", "diabetes"), mlcore.explore("dataset=diabetes")
    assert figures(found, "separation") == pytest.approx(r_regression(data.X, data.y) ** 2)
    assert found.target["deviation"] == pytest.approx(data.y.std())


def test_a_table_keeps_its_categories_and_gaps(shared_data):
    path = shared_data / "tables" / "penguins.csv"
    frame = pd.read_csv(path)
    found = mlcore.explore("dataset=table", "target=species", path=path, rows=[0, 3])
    island, bill = found.columns[:2]
    assert island["categories"] == frame.island.value_counts().to_dict()
    cramer = association(pd.crosstab(frame.island, frame.species).to_numpy())
    adjusted_for_chance = 1 - (1 - cramer**2) * (len(frame) - 2) / (len(frame) - 3)
    assert island["separation"] == pytest.approx(adjusted_for_chance)
    assert (bill["gaps"], bill["mean"]) == (2, pytest.approx(frame.bill_length_mm.mean()))
    assert found.rows[1]["values"][:2] == ["Torgersen", None]
    assert found.distances[0]["distance"] > 0

    encoded = mlcore.explore("dataset=table", "target=species", "features=standard", path=path)
    assert "island=Dream" in encoded.ranking
    measured = [c["deviation"] for c in encoded.columns if c["name"].endswith(("_mm", "_g"))]
    assert measured == pytest.approx([1] * 4)


def test_a_feature_step_is_fitted_without_the_test_part():
    data = mlcore.make_dataset([0, 2, 100], list("aba"), is_test=[False, False, True])
    found = mlcore.explore("features=standard", data=data, rows=[0, 1, 2])
    assert [row["values"] for row in found.rows] == [[-1], [1], [99]]


def test_a_constant_column_separates_nothing():
    X = np.column_stack([np.full(90, 0.1), np.arange(90)])
    constant, _ = mlcore.explore(data=(X, np.arange(90) // 7 % 3)).columns
    assert (constant["mean"], constant["deviation"], constant["separation"]) == (0.1, 0, 0)


def test_a_class_that_sampling_lost_is_still_listed():
    labels = mlcore.explore("take=60", "sample=first").labels
    assert [(own["rows"], own["rows_before"]) for own in labels.values()] == [
        (50, 50),
        (10, 50),
        (0, 50),
    ]


@pytest.mark.parametrize(("distance", "metric"), [("euclidean",) * 2, ("manhattan", "cityblock")])
def test_distances_equal_scipy(distance, metric):
    X = mlcore.component("dataset", "wine").X
    found = mlcore.explore("dataset=wine", distance=distance, rows=[3, 170])
    matrix = np.sort(cdist(X, X, metric))
    assert found.concentration["ratio"] == pytest.approx(np.mean(matrix[:, 1] / matrix[:, -1]))
    assert found.distances[0]["distance"] == pytest.approx(cdist(X[[3]], X[[170]], metric)[0, 0])
    assert [curve["points"] for curve in found.concentration["uniform"]] == [1000, 178]


def awkward_data():
    random, y = np.random.default_rng(0), np.arange(30) % 2
    normal, images = random.normal(size=(30, 2)), random.random((30, 3, 5))
    images[0, 0, 0] = np.nan
    return {
        "one row": ([[1.0, 2.0]], ["a"]),
        "one class of images": (images, ["a"] * 30),
        "images with gaps": (images, y),
        "images of a number": (images, normal[:, 0]),
        "identical rows": (np.ones((30, 2)), y),
        "an empty column": (np.column_stack([normal[:, 0], np.full(30, np.nan)]), normal[:, 1]),
        "huge": (normal * 1e200, y),
        "tiny": (normal * 1e-200, y),
        "last digit": (1e15 + np.arange(30) % 3 / 8, y),
        "only categories": pd.DataFrame({"a": list("xyz") * 10, "b": list("uv") * 15}),
    }


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", awkward_data())
def test_awkward_data_gets_tables_strict_json_and_a_page(name):
    found = mlcore.explore(data=awkward_data()[name], rows=0, details=True, points=50)
    assert json.loads(found.to_json(), parse_constant=pytest.fail)["ranking"] == found.ranking
    assert found.ranking[0] in str(found)
    assert "<img" in found.save().read_text()


def test_wide_data_with_many_classes_gets_a_top_n_view():
    X, y = np.random.default_rng(0).normal(size=(500, 1000)), np.arange(500) % 100
    X[:, 777] += y
    found = mlcore.explore(data=(X, y), top=5)
    text = str(found)
    assert found.ranking[0] == "x777"
    assert "5 of 1,000 columns" in text
    assert "5 of 100 classes" in text
    assert text.count("\n") < 100
    assert len(found.columns[0]["by_class"]) == 100
