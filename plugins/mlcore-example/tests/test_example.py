import csv
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file, load_iris
from sklearn.linear_model import Ridge
from sklearn.metrics import median_absolute_error

import mlcore
from mlcore import testing


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_every_component_conforms():
    dump_svmlight_file(*load_iris(return_X_y=True), "iris.svm")
    testing.check_dataset("svmlight", {"path": "iris.svm"})
    testing.check_features("deskew")
    testing.check_model("svd_ridge")
    testing.check_evaluator("forward")
    testing.check_metric("median_error")


def test_an_svmlight_file_scores_as_the_data_that_it_holds():
    dump_svmlight_file(*load_iris(return_X_y=True), "iris.svm")
    result = mlcore.run(dataset="svmlight", path="iris.svm", tracking="none")
    assert result.data["classes"] == ["0", "1", "2"]
    assert result.metrics == mlcore.run(tracking="none").metrics


def test_a_file_in_another_format_is_named():
    Path("table.csv").write_text("a,b\n1,2\n")
    with pytest.raises(mlcore.InputError, match=r"table\.csv cannot be read as SVMlight"):
        mlcore.run(dataset="svmlight", path="table.csv", tracking="none")


def test_deskew_stands_a_diagonal_upright_and_leaves_a_blank_alone():
    step = mlcore.component("features", "deskew", image_shape=(5, 5))
    diagonal, blank = step.fit_transform([np.eye(5), np.zeros((5, 5))]).reshape(2, 5, 5)
    assert np.allclose(diagonal, [[0, 0, 1, 0, 0]] * 5)
    assert not blank.any()


def test_deskew_can_feed_another_step_for_images():
    steps = ["deskew", "rowcol"]
    assert mlcore.run(dataset="digits", features="chain", steps=steps, tracking="none").score > 0.5


def test_ridge_is_the_model_of_scikit_learn():
    data = mlcore.component("dataset", "diabetes")
    ours = mlcore.component("model", "svd_ridge", alpha=0.3).fit(data.X, data.y)
    assert np.allclose(ours.predict(data.X), Ridge(0.3).fit(data.X, data.y).predict(data.X))


def test_forward_never_trains_on_a_later_row():
    data = mlcore.component("dataset", "diabetes")
    splits = mlcore.component("evaluator", "forward", data=data, blocks=3).splits
    assert [(split.train.max(), split.test.min()) for split in splits] == [
        (110, 111),
        (221, 222),
        (331, 332),
    ]


def test_the_metric_ranks_a_run():
    result = mlcore.run(dataset="diabetes", rank_by="median_error", tracking="none")
    assert result.score == median_absolute_error(
        result.predictions.actual, result.predictions.predicted
    )


def test_a_sorted_target_is_noted_and_the_report_has_the_section():
    result = mlcore.run(evaluator="forward", tracking="none")
    assert any("sorted by species" in note for note in result.notes)
    assert "As the training rows grow" in mlcore.report(result).read_text(encoding="utf-8")
    assert not any("sorted by" in note for note in mlcore.run(tracking="none").notes)


def test_the_journal_gets_a_line_for_each_run():
    results = mlcore.sweep(k=[1, 3], tracking="none")
    lines = csv.DictReader(Path("runs/journal.csv").read_text().splitlines())
    assert [(line["id"], float(line["score"])) for line in lines] == [
        (result.id, result.score) for result in results
    ]
