"""What `predict` gives beside the predicted value."""

import csv
import io
import json
import shlex
import urllib.request
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.naive_bayes import GaussianNB

import mlcore
from support import background, free_port, is_listening, mlflow_runs, run, wait_for

FLOWERS, SPECIES = load_iris(return_X_y=True)


def test_probabilities_are_the_models_own():
    result = run("model=sklearn", "estimator=GaussianNB", "save=true")
    frame = mlcore.predict(result, FLOWERS, proba=True)
    assert list(frame) == ["predicted", "p_setosa", "p_versicolor", "p_virginica"]
    expected = GaussianNB().fit(FLOWERS, SPECIES).predict_proba(FLOWERS)
    assert frame.iloc[:, 1:].to_numpy() == pytest.approx(expected)


def test_the_printed_command_works_and_keeps_ids_as_spelled(cli):
    labels = ["no", "y\x1b[2Jes"]
    rows = "".join(f"00{n},{n % 2 + n / 100},{labels[n % 2]}\n" for n in range(40))
    Path("NEW_ROWS.csv").write_text(f"id,size,ripe\n{rows}")
    settings = ("dataset=table", "path=NEW_ROWS.csv", "drop=id", "save=true", "tracking=none")
    printed = cli(*settings, "name=my model", "runs_dir=my runs").stdout
    command = shlex.split(printed.splitlines()[-1].partition(": mlcore ")[2])
    output = cli(*command, "keep=[id]", "proba=true").stdout
    assert output.splitlines()[:3] == [
        r"row,id,predicted,p_no,p_y\x1b[2Jes",
        "0,000,no,1.0,0.0",
        r"1,001,y\x1b[2Jes,0.0,1.0",
    ]


def test_values_take_the_place_of_a_file(cli):
    rows = {"x": np.arange(40) % 9, "kind": ["01", "b"] * 20}
    result = run(
        "model=ols",
        "save=true",
        "task=regression",
        data=pd.DataFrame(rows).assign(y=np.arange(40) % 2 * 2.5),
    )
    (row,) = csv.DictReader(io.StringIO(cli("predict", result.id, "values=[null,b]").stdout))
    assert float(row["predicted"]) == pytest.approx(2.5)
    with pytest.raises(mlcore.InputError, match="in this order: x, kind"):
        mlcore.predict(result, values=[1])


@pytest.mark.parametrize("labels", [[0, 1], [False, True], [0.5, 1.5], ["01", "1"]], ids=str)
@pytest.mark.parametrize("source", ["arrays", "frame", "file"])
def test_labels_come_back_in_the_type_that_the_target_had(labels, source):
    frame = pd.DataFrame({"x": np.arange(20) % 2 + np.arange(20) / 100, "y": labels * 10})
    frame.to_csv("t.csv", index=False)
    given = {
        "arrays": {"data": (frame[["x"]].to_numpy(), frame.y.to_numpy())},
        "frame": {"data": frame},
        "file": {"dataset": "table", "path": "t.csv"},
    }
    result = run("k=1", "save=true", "task=classification", **given[source])
    predicted = mlcore.predict(result, frame[["x"]].to_numpy()).tolist()
    assert [(value, type(value)) for value in predicted] == [(v, type(v)) for v in labels * 10]


@pytest.mark.parametrize(
    "settings",
    [
        "model=ols",
        "model=knn k=1 evaluator=kfold",
        "model=tree evaluator=kfold",
        "model=ols log_target=true",
    ],
)
def test_a_90_percent_interval_holds_about_90_percent_of_new_rows(settings):
    random = np.random.default_rng(0)
    X = random.normal(size=(12_000, 3))
    y = np.exp(X @ [0.5, -0.3, 0] + random.normal(0, 0.4, len(X)))
    result = run(*settings.split(), "save=true", data=(X[:4000], y[:4000]))
    frame = mlcore.predict(result, X[4000:], interval=0.9)
    assert 0.87 <= ((frame.low <= y[4000:]) & (y[4000:] <= frame.high)).mean() <= 0.93


@pytest.mark.parametrize(
    ("settings", "wanted", "message"),
    [
        ("model=svm", {"proba": True}, "calibrate=sigmoid"),
        ("model=knn", {"interval": 0.9}, "use proba=true"),
        ("dataset=line", {"proba": True}, "use interval=0.9"),
        ("dataset=line", {"interval": 90}, "such as 0.9"),
        ("dataset=line evaluator=resub", {"interval": 0.9}, "held-out rows"),
        ("dataset=line n=40", {"interval": 0.95}, "at least 19 held-out rows"),
    ],
)
def test_what_a_run_cannot_give_is_refused(settings, wanted, message):
    result = run(*settings.split(), "save=true")
    with pytest.raises(mlcore.InputError, match=message):
        mlcore.predict(result, values=[1] * len(result.data["columns"]), **wanted)


def test_a_value_far_outside_the_training_range_is_named(capsys):
    result = run("save=true")
    mlcore.predict(result, FLOWERS + 0.5)
    assert capsys.readouterr().err == ""
    mlcore.predict(result, [[5, 3, 1, 0.2], [51, 3, 1, 0.2]])
    expected = "sepal_length has 51, far outside the training range of 4.3 to 7.9, in row 1"
    assert expected in capsys.readouterr().err


@pytest.mark.slow
def test_mlflow_serves_the_model(monkeypatch):
    frame = pd.DataFrame({"size": np.arange(12) / 2, "hue": ["r", "g"] * 6, "y": [0, 1] * 6})
    mlcore.run("k=1", "save=true", data=frame)
    (logged,), port = mlflow_runs(), free_port()
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "sqlite:///runs/mlflow.db")
    model = ("-m", f"runs:/{logged.info.run_id}/model", "--env-manager", "local")

    def ask(**params):
        rows = [{"hue": "g", "size": 1}, {"hue": "r", "size": None}]
        body = json.dumps({"dataframe_records": rows, "params": params}).encode()
        url, headers = f"http://127.0.0.1:{port}/invocations", {"Content-Type": "application/json"}
        with urllib.request.urlopen(urllib.request.Request(url, body, headers)) as answer:
            return json.load(answer)["predictions"]

    with background("mlflow", "models", "serve", *model, "--port", port) as server:
        wait_for(lambda: is_listening(port) or server.poll() is not None)
        assert ask() == [1, 0]
        assert ask(proba=True)[0] == {"predicted": 1, "p_0": 0, "p_1": 1}


def test_typed_values_have_a_decimal_point_whatever_the_training_file_had(cli):
    rows = "".join(f"{n},5;{'Ja' if n % 2 else 'Nein'};{n + n % 2 * 100},5\n" for n in range(40))
    Path("german.csv").write_text(f"x;Raucher;y\n{rows}")
    result = run("dataset=table", "path=german.csv", "model=ols", "save=true")
    (row,) = csv.DictReader(io.StringIO(cli("predict", result.id, "values=[1.250,ja]").stdout))
    assert float(row["predicted"]) == pytest.approx(101.25)
    assert mlcore.predict(result, values=["27,5", "NEIN"]) == pytest.approx([27.5])
    as_text = pd.DataFrame({"x": ["27.5"], "Raucher": ["Nein"]})
    assert mlcore.predict(result, as_text, decimal=".") == pytest.approx([27.5])
