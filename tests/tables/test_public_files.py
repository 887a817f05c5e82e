import gzip

import numpy as np
import pandas as pd
import pytest

import mlcore

# Rows, input columns, and the target where it is not last.
FILES = {
    "iris.data": (150, 4, None),
    "ecoli.data": (336, 7, None),
    "breast-cancer-wisconsin.data": (699, 10, None),
    "adult-2000.csv": (2000, 14, None),
    "winequality-red.csv": (1599, 11, "quality"),
    "penguins.csv": (344, 6, "species"),
    "titanic.csv": (891, 14, "survived"),
    "iris.arff": (150, 4, None),
    "vote.arff": (435, 16, None),
}


@pytest.fixture
def run(shared_data):
    def run(name, *overrides):
        path, target = shared_data / "tables" / name, FILES[name][2]
        common = ["dataset=table", "model=knn", "evaluator=kfold", "tracking=none"]
        return mlcore.run(*common, *overrides, path=path, target=target)

    return run


@pytest.mark.parametrize("name", FILES)
def test_a_public_file_runs_unedited(run, name):
    result = run(name)
    assert (result.data["rows"], len(result.data["columns"])) == FILES[name][:2]
    assert result.data["task"] == "classification"
    assert not any("baseline" in note for note in result.notes)


@pytest.mark.parametrize("name", ["penguins.csv", "breast-cancer-wisconsin.data"])
def test_mixed_units_score_well_by_default_and_badly_unscaled(run, name):
    assert run(name).score >= 0.94
    assert run(name, "features=raw").score < 0.85


def test_the_notes_name_an_unnamed_id_that_dominates(run):
    notes = run("breast-cancer-wisconsin.data", "features=raw").notes
    assert any("Column 0 (x0) dominates" in note for note in notes)


def test_the_command_prints_its_decisions_and_names_the_leak(cli, shared_data):
    path = shared_data / "tables" / "titanic.csv"
    done = cli("dataset=table", f"path={path}", "target=survived", "tracking=none")
    printed = done.stdout + done.stderr
    for expected in ["header=true", "Target: survived, 2 classes", "177 in age", "drop=alive"]:
        assert expected in printed


def test_the_overrides_in_the_notes_silence_them(run):
    assert len(run("titanic.csv").notes) == 2
    assert run("titanic.csv", "drop=alive", "deduplicate=true").notes == []


@pytest.mark.parametrize("evaluator", ["holdout", "swap", "loo", "resub", "curve"])
def test_rare_classes_never_crash_an_evaluator(shared_data, evaluator):
    path = shared_data / "tables" / "ecoli.data"
    assert mlcore.run("dataset=table", "tracking=none", path=path, evaluator=evaluator).score > 0.7


@pytest.mark.parametrize("header", [False, ["label", *(f"pixel{i}" for i in range(784))], True])
@pytest.mark.parametrize("features", ["rowcol", "edges"])
def test_mnist_as_csv_equals_mnist(mnist_path, header, features):
    def unpack(name, offset):
        packed = (mnist_path / f"t10k-{name}-ubyte.gz").read_bytes()
        return np.frombuffer(gzip.decompress(packed), np.uint8, offset=offset)

    images, labels = unpack("images-idx3", 16).reshape(-1, 784), unpack("labels-idx1", 8)
    pd.DataFrame(np.c_[labels, images][:300]).to_csv("m.csv", header=header, index=False)
    common = [f"features={features}", "tracking=none"]
    table = mlcore.run("dataset=table", "path=m.csv", "image_shape=[28,28]", *common)
    arrays = mlcore.run(*common, data=(images[:300].reshape(-1, 28, 28), labels[:300]))
    assert table.predictions.predicted.tolist() == arrays.predictions.predicted.tolist()
