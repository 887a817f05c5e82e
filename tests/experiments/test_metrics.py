import io
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as oracle

from mlcore import Schema
from mlcore.scoring import metrics
from mlcore.storage.predictions import PredictionTable, guard_cell

CODES = st.integers(0, 4)
NUMBERS = st.integers(-1000, 1000).map(lambda value: value / 7)


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(st.tuples(CODES, CODES), min_size=1, max_size=40))
def test_class_metrics_are_scikit_learns(pairs):
    actual, predicted = np.array(pairs).T
    macro = oracle.precision_recall_fscore_support(
        actual, predicted, average="macro", zero_division=0
    )
    expected = [
        oracle.accuracy_score(actual, predicted),
        oracle.balanced_accuracy_score(actual, predicted),
        *macro[:3],
    ]
    found = metrics.score(actual, predicted, Schema(classes=tuple("abcde")))
    assert list(found.values()) == pytest.approx(expected)


@given(st.lists(st.tuples(NUMBERS, NUMBERS), min_size=2, max_size=40, unique_by=lambda p: p[0]))
def test_regression_metrics_are_scikit_learns_at_any_scale(pairs):
    actual, predicted = np.array(pairs).T
    r2 = oracle.r2_score(actual, predicted)
    rmse = oracle.root_mean_squared_error(actual, predicted)
    mae = oracle.mean_absolute_error(actual, predicted)
    for scale in (1, 1e-200, 1e200):
        found = metrics.score(actual * scale, predicted * scale, Schema("regression"))
        assert [found["r2"], found["rmse"] / scale, found["mae"] / scale] == pytest.approx(
            [r2, rmse, mae]
        )


@given(st.lists(st.text("=+-@' \t\r\n\",1aé"), min_size=1, max_size=5))
def test_any_label_survives_the_predictions_file(labels):
    column, numbers = np.array(labels, dtype=object), np.arange(len(labels))
    text = io.StringIO()
    PredictionTable(numbers, numbers, column, column).write(text)
    Path("p.csv").write_bytes(text.getvalue().encode())
    assert PredictionTable.read(Path("p.csv"), "classification").predicted.tolist() == labels


def test_only_formulas_are_guarded_from_spreadsheets():
    formulas, plain = ["=1+1", "@SUM(A1)", "+cmd|x", "-2+3"], ["-1", "+1", "+", "-", "<=50K", "01"]
    assert list(map(guard_cell, formulas)) == [f"'{text}" for text in formulas]
    assert list(map(guard_cell, plain)) == plain
