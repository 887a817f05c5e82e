import io
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlcore
from mlcore.comparison.reproduction import check_reproduction
from mlcore.storage.predictions import PredictionTable, guard_cell
from support import run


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


@pytest.mark.parametrize(("model", "are_probabilities"), [("logistic", True), ("svm", False)])
def test_class_scores_are_stored_exactly(model, are_probabilities):
    result = run(model=model, evaluator="kfold")
    stored = mlcore.Result.read(result.dir).predictions
    assert stored.class_scores.shape == (150, 3)
    assert np.array_equal(stored.class_scores, result.predictions.class_scores)
    assert stored.are_probabilities is are_probabilities


@pytest.mark.parametrize("kept", [0, 100])
def test_damaged_class_scores_are_named(kept):
    result = run()
    file = result.dir / "predictions.npz"
    file.write_bytes(file.read_bytes()[:kept])
    with pytest.raises(mlcore.InputError, match=r"predictions\.npz cannot be read"):
        _ = mlcore.Result.read(result.dir).predictions


def test_class_scores_past_the_limit_are_left_out(monkeypatch):
    monkeypatch.setattr("mlcore.scoring.prediction.MOST_CLASS_SCORES", 400)
    result = run()
    assert result.predictions.class_scores is result.metrics["roc_auc"] is None
    with pytest.raises(mlcore.InputError, match="a score for each row and class"):
        run(rank_by="log_loss")


@given(st.lists(st.tuples(st.floats(allow_nan=False), st.floats(allow_nan=False)), min_size=1))
def test_any_number_survives_the_predictions_file(pairs):
    rows = np.arange(len(pairs)) * 10**9
    PredictionTable(rows, rows % 7, *np.array(pairs).T).save(Path())
    read = PredictionTable.read(Path("predictions.csv"), "regression")
    assert list(zip(read.actual, read.predicted, strict=True)) == pairs
    assert np.array_equal([read.row, read.fold], [rows, rows % 7])


def test_a_repeat_with_the_same_labels_but_other_class_scores_does_not_reproduce():
    first, again, other = (
        run("classes=[setosa,virginica]", "model=logistic", C=C) for C in (1, 1, 2)
    )
    assert check_reproduction(first, again).difference is None
    assert "class scores differ" in check_reproduction(first, other).difference
