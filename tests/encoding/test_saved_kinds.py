"""A saved model reads every kind of column again, in another process."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from support import run


@pytest.fixture
def orders():
    """Each column adds its own part to the price."""
    random, rows = np.random.default_rng(0), 1200
    times = pd.Timestamp("2021") + pd.to_timedelta(random.integers(0, 2000, rows), unit="h")
    is_north, is_good, is_unknown = random.random((3, rows)) < 0.5
    sides, numbers = np.where(is_north, "north", "south"), random.integers(0, 120, rows)
    fillers = random.choice(["tea", "cake", "box", "jam", "soup", "late", "quick"], (rows, 6))
    return pd.DataFrame({
        "weight": np.where(is_unknown, np.nan, random.random(rows)),
        "ordered": times,
        "shop": [f"{side} {i}" for side, i in zip(sides, numbers, strict=True)],
        "review": [
            f"confidential {'lovely' if good else 'awful'} {' '.join(words)}"
            for good, words in zip(is_good, fillers, strict=True)
        ],
        "price": np.sum([is_unknown, times.hour >= 12, is_north, is_good], axis=0) * 10.5,
    })  # fmt: skip


@pytest.mark.parametrize("model", ["ols", pytest.param("boosting", marks=pytest.mark.slow)])
def test_new_texts_categories_and_dates_predict_as_test_rows_do(cli, orders, model):
    new = orders[1000:].assign(shop=lambda rows: rows["shop"] + " annex")
    orders[:1000].to_csv("train.csv", index=False)
    new.to_csv("new.csv", index=False)
    common = ("dataset=table", "path=train.csv", f"model={model}", "task=regression")
    tested = run(*common, "test_path=new.csv")
    assert tested.score > 0.8
    saved = run(*common, "save=true")
    printed = pd.read_csv(io.StringIO(cli("predict", saved.id, "new.csv").stdout))
    np.testing.assert_allclose(printed.iloc[:, -1], tested.predictions.predicted, atol=1e-6)
    with zipfile.ZipFile(saved.dir / "model" / "steps.skops") as steps:
        stored = [steps.read(name) for name in steps.namelist()]
    stored.append((saved.dir / "model" / "model.json").read_bytes())
    assert not any(b"confidential" in content for content in stored)
