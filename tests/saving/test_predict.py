import csv
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier

import mlcore

LABELS = ["01", "NA", "=1+1", "${x}", "[red]", "<b>"]


def saved(*overrides, **values):
    return mlcore.run(*overrides, "save=true", "tracking=none", **values)


@pytest.fixture
def frame():
    """One-nearest-neighbour predicts each row's own label."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "id": range(60),
            "size": random.normal(size=60).round(3),
            "code": random.choice(["01", "02", "x"], 60),
            "ripe": random.choice(["TRUE", "FALSE"], 60),
            "kind": random.choice(LABELS, 60),
        }
    )
    frame.to_csv("train.csv", index=False)
    return frame


@pytest.fixture
def run(frame):
    return saved("dataset=table", "path=train.csv", "k=1")


def test_another_process_predicts_the_same_from_reordered_columns(cli, frame):
    (record,) = cli.json("dataset=table", "path=train.csv", "k=1", "save=true", "tracking=none")
    frame.iloc[:, ::-1].drop(columns="kind").assign(extra="?").to_csv("new.csv", index=False)
    rows = list(csv.DictReader(io.StringIO(cli("predict", record["id"], "new.csv").stdout)))
    assert [row["row"] for row in rows] == [str(i) for i in range(60)]
    assert [row["predicted"] for row in rows] == frame.kind.replace("=1+1", "'=1+1").tolist()
    assert mlcore.predict(record["id"], "new.csv").tolist() == frame.kind.tolist()


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("absent", [[], ["kind"], ["id", "kind"]])
@pytest.mark.parametrize("rows", [1, 60])
def test_a_file_may_lack_its_target_ids_and_header(run, frame, header, absent, rows):
    frame[:rows].drop(columns=absent).to_csv("new.csv", header=header, index=False)
    assert mlcore.predict(run, "new.csv").tolist() == frame.kind[:rows].tolist()


def test_columns_keep_their_training_types(run, frame):
    digits = frame[frame.code != "x"]
    digits.to_csv("new.csv", index=False)
    respelled = pd.read_csv("new.csv")
    assert (respelled.code.dtype, respelled.ripe.dtype) == (int, bool)
    for data in ("new.csv", respelled, respelled.to_dict("records"), respelled.to_numpy()):
        assert mlcore.predict(run, data).tolist() == digits.kind.tolist()


def test_every_row_gets_a_prediction_despite_gaps_and_new_categories(run, capsys):
    Path("new.csv").write_text("size,code,ripe,kind\n,01,TRUE,\n,,,\n1,new,FALSE,\n1,new,FALSE,\n")
    assert len(mlcore.predict(run, "new.csv")) == 4
    assert "Column code has categories that training lacked: new" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,size,ripe,kind\n1,1,TRUE,01\n", "new.csv lacks the column code"),
        ("a,b,c\n1,01,TRUE\n2,02,TRUE\n", "lacks the columns size, code, ripe"),
        ("size,code,ripe\nbig,01,TRUE\n", "row 2, column size: 'big' is not a number"),
        ("1,01\n", "2 columns and no names"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(run, text, message):
    Path("new.csv").write_text(text)
    with pytest.raises(mlcore.InputError, match=message):
        mlcore.predict(run, "new.csv")


def test_a_run_without_a_model_says_how_to_get_one(cli):
    result = mlcore.run("tracking=none")
    assert "save=true" in cli("predict", result.id, "new.csv", status=2).stderr


def test_a_file_without_a_header_is_matched_by_the_positions_of_training(frame):
    frame = frame[["kind", "id", "size", "code"]]
    frame.to_csv("train.csv", header=False, index=False)
    run = saved("dataset=table", "path=train.csv", "target=0", "drop=1", "k=1")
    frame.drop(columns="kind").to_csv("new.csv", header=False, index=False)
    for data in ("train.csv", "new.csv", frame.set_axis(range(4), axis=1).iloc[:, ::-1]):
        assert mlcore.predict(run, data).tolist() == frame.kind.tolist()


def test_the_decimal_mark_and_gap_words_of_training_still_hold():
    rows = "".join(f"{i * 100},5;{i * 200 + 1}\n" for i in range(30))
    Path("train.csv").write_text(f"x;y\n{rows}")
    run = saved("dataset=table", "path=train.csv", "model=ols", "missing=[-999]")
    Path("new.csv").write_text("x;y\n1.500;\n-999;\n")
    assert mlcore.predict(run, "new.csv") == pytest.approx([3000, 2901])


def test_the_model_is_refitted_on_all_rows():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(50, 3)), random.normal(size=50)
    expected = LinearRegression().fit(X, y).predict(X)
    assert mlcore.predict(saved("model=ols", data=(X, y)), X) == pytest.approx(expected)


def test_images_are_taken_as_images_rows_or_a_labelled_file():
    digits = load_digits()
    run, images = saved("dataset=digits", "k=1"), digits.images[:50]
    expected = KNeighborsClassifier(1).fit(digits.data, digits.target).predict(digits.data[:50])
    np.savetxt("new.csv", np.c_[digits.target, digits.data][:50], "%d", ",")
    for data in (images, digits.data[:50], "new.csv"):
        assert mlcore.predict(run, data).tolist() == expected.tolist()
    assert mlcore.predict(run, images[3]).tolist() == [3]
    with pytest.raises(mlcore.InputError, match="is a gap"):
        mlcore.predict(run, images * np.nan)


def test_a_label_column_is_never_guessed_into_the_inputs():
    X, y = load_wine(return_X_y=True)
    np.savetxt("new.csv", np.c_[y + 1, X], "%g", ",")
    with pytest.raises(mlcore.InputError, match="14 columns and no names"):
        mlcore.predict(saved("dataset=wine"), "new.csv")


def test_the_iris_rule_classifies_three_new_flowers():
    flowers = [[5.2, 3.1, 4.0, 1.2], [4.9, 2.5, 5.6, 2.0], [5.4, 3.2, 1.9, 0.4]]
    run = saved("variant=uci", "model=rule")
    assert mlcore.predict(run, flowers).tolist() == ["versicolor", "virginica", "setosa"]
    assert mlcore.predict(run, flowers[0]).tolist() == ["versicolor"]


@pytest.mark.parametrize(
    "overrides",
    [
        ["model=svm", "kernel=rbf", "features=pca"],
        ["model=svm", "features=chain", "steps=[standard,pca]"],
        ["model=stump"],
        [
            "model=rule",
            "rules=petal_length <= 2.45 -> setosa; petal_width > 1.7 -> virginica; versicolor",
        ],
        ["model=baseline", "features=binarized"],
        *(
            ["model=sklearn", f"estimator={name}"]
            for name in ("DecisionTree", "HistGradientBoosting", "KNeighbors", "GaussianNB")
        ),
    ],
    ids=" ".join,
)
def test_a_loaded_model_predicts_as_the_fitted_one_did(overrides):
    run = saved("evaluator=resub", *overrides)
    assert mlcore.predict(run, load_iris().data).tolist() == run.predictions.predicted.tolist()


@pytest.mark.slow
def test_an_ascii_locale_spells_labels_out_on_the_screen_and_keeps_them_in_a_file(cli, monkeypatch):
    rows = "".join(f"{n % 2 + n / 100},{'猫é'[n % 2]}\n" for n in range(40))
    Path("pets.csv").write_text(f"size,pet\n{rows}", encoding="utf-8")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    shown = cli("dataset=table", "path=pets.csv", "save=true", "tracking=none").stdout
    assert "\\u732b" in shown
    (folder,) = Path("runs").glob("2*")
    predicted = cli("predict", folder, "pets.csv", encoding="utf-8").stdout
    assert predicted.splitlines()[1:3] == ["0,猫", "1,é"]
