import json
import re
from pathlib import Path

import numpy as np
import pytest

import mlcore
from mlcore.comparison.stored_metrics import intervals
from reading import Report
from support import add_plugin, mlflow_client, mlflow_runs, run


def write_table(rows=40, shift=0):
    lines = [f"{row % 7 + shift},{row % 5},{'ab'[row % 2]}" for row in range(rows)]
    Path("data.csv").write_text("\n".join(["u,v,label", *lines]))


def test_a_report_is_written_into_the_run_and_logged_to_mlflow(cli):
    (record,) = cli.json("k=3")
    assert record["id"] in cli("report").stdout
    assert "knn on iris" in Path(record["dir"], "report.html").read_text()
    cli("-m", "k=1,3", "report=true")
    client = mlflow_client()
    logged = [
        "report.html" in [file.path for file in client.list_artifacts(each.info.run_id)]
        for each in mlflow_runs()
    ]
    assert logged == [True, True, False, False]


def test_an_untracked_run_stays_out_of_mlflow(cli):
    result = run()
    cli("report", result.id)
    assert (result.dir / "report.html").exists()
    assert not Path("runs/mlflow.db").exists()


def test_scores_confusion_and_pairs_are_those_of_the_run():
    result, report = run("model=stump", "evaluator=loo"), Report()
    accuracy = report.page.sections["Scores"][0].scores[0]
    low, high = intervals(result)["accuracy"]
    assert (accuracy.value, accuracy.remark) == ("0.9133", f"95% interval {low:.4f} to {high:.4f}")
    cells = [[int(cell) for cell in row[1:]] for row in report.rows("Confusion")]
    assert cells == result.confusion["matrix"]
    assert "Most confused pair: versicolor and virginica (13 rows)" in report.words


def test_mislabelled_rows_are_listed_once_with_their_own_values():
    result = run("classes=versicolor,virginica", "evaluator=kfold", "repeats=3")
    data, stored = mlcore.component("dataset", "iris"), result.predictions
    rows, (table,) = Report().rows("mislabelled"), Report().having("mislabelled")
    assert sorted(int(r[0]) for r in rows) == sorted(
        {*stored.row[stored.actual != stored.predicted]}
    )
    columns = [data.schema.columns.index(name) for name in table.headers[4:]]
    assert table.headers[4].startswith("petal")
    for row, actual, predicted, _, *values in rows:
        assert actual == data.labels(data.y)[int(row)] != predicted
        assert list(map(float, values)) == data.X[int(row), columns].tolist()


def test_mislabelled_images_are_shown_as_images():
    run("dataset=digits", "classes=3,8,9", "features=rowcol")
    data, (gallery,) = mlcore.component("dataset", "digits"), Report().having("mislabelled")
    assert gallery.tiles
    for tile in gallery.tiles:
        row = int(tile.remark.removeprefix("row "))
        assert tile.label.startswith(f"{data.y[row]} → ")
        np.testing.assert_allclose(tile.images[0].ravel(), data.X[row] / 16)


def test_a_threshold_is_drawn_on_its_feature():
    run("model=stump", "evaluator=resub", "positive=virginica")
    (line,) = Report().drawn("by petal_width").lines
    assert line.get_xdata() == [1.7, 1.7]


def test_decision_regions_follow_the_model():
    run("dataset=gaussians", "model=rule", "rules=x0 > 3 -> 1; 0")
    (image,) = Report().drawn("Decision regions").images
    colours = image.get_array()
    across = np.linspace(*image.get_extent()[:2], colours.shape[1])
    assert ((colours != colours[0, 0]).any(axis=2) == (across > 3)).all()


def test_regions_are_drawn_over_two_derived_features_but_not_over_four():
    run("features=pca", "n_components=2", "evaluator=loo")
    assert Report().having("Decision regions")[0].x_label == "pca0"
    run()
    assert not Report().having("Decision regions")


def test_regression_gets_its_line_and_residuals():
    stored, report = run("experiment=line_ols").predictions, Report()
    x, y = report.drawn("The fitted line").lines[1].get_data()
    np.testing.assert_allclose(y, 1.9776566 * x - 0.9033107, atol=1e-6)
    residuals = report.drawn("Residuals").lines[0].get_ydata()
    np.testing.assert_allclose(residuals, stored.actual - stored.predicted)
    assert report.rows("largest errors")[0][0] == str(stored.row[np.abs(residuals).argmax()])


def test_a_learning_curve_is_plotted_from_the_folds():
    result = run("evaluator=curve")
    sizes, means = Report().drawn("Learning curve").lines[-1].get_data()
    assert list(sizes) == sorted({fold["train"] for fold in result.folds})
    assert means[-1] == pytest.approx(result.score)


def test_a_tuned_run_shows_its_choices_and_draws_the_chosen_model():
    result = run("dataset=gaussians", "means=[[0,0],[1,1]]", "tune.k=[15,31]")
    report = Report()
    assert f"Chosen in 1 split: model.k={result.tuned[0]['model.k']}" in report.words
    assert report.having("Decision regions")


def test_many_classes_get_the_most_confused_ones():
    y = np.arange(1000) % 100
    run(data=(np.where(y == 71, 70, y), y), k=1)
    labels = [row[0] for row in Report().rows("20 of 100 classes")]
    assert len(labels) == 20
    assert {"70", "71"} <= set(labels)


@pytest.mark.parametrize(
    ("change", "reason"),
    [(lambda: write_table(shift=1), "has changed"), (Path("data.csv").unlink, "data.csv")],
)
def test_without_its_data_a_report_says_what_it_left_out(change, reason):
    write_table()
    run("dataset=table", "path=data.csv")
    assert Report().having("Decision regions")
    change()
    report = Report()
    assert "leaves out" in report.notes
    assert reason in report.notes
    assert not report.having("Decision regions")
    assert {len(row) for row in report.rows("mislabelled")} == {4}


def test_data_from_python_is_shown_when_it_is_passed_again():
    data = mlcore.component("dataset", "gaussians")
    result = run(data=data, report=True)
    assert "Decision regions" in (result.dir / "report.html").read_text()
    assert "passed from Python" in mlcore.report(result).read_text()
    assert "Decision regions" in mlcore.report(result, data=data).read_text()


PLUGIN = """
    import mlcore
    from sklearn.dummy import DummyClassifier

    @mlcore.hookimpl
    def register_models(register):
        register(mine)

    def mine():
        return {}
"""


@pytest.mark.slow
def test_a_model_that_now_predicts_otherwise_is_not_drawn(monkeypatch, cli):
    add_plugin(monkeypatch, PLUGIN.format("DummyClassifier(strategy='constant', constant=0)"))
    (record,) = cli.json("dataset=gaussians", "model=mine", "tracking=none")
    add_plugin(monkeypatch, PLUGIN.format("DummyClassifier(strategy='uniform')"))
    cli("report")
    page = Path(record["dir"], "report.html").read_text()
    assert "no longer predicts as it did" in page
    assert "Decision regions" not in page


@pytest.mark.slow
def test_a_failed_run_is_reported_with_its_error(monkeypatch, cli):
    add_plugin(monkeypatch, PLUGIN.format("1 / 0"))
    (record,) = cli.json("model=mine", "tracking=none", status=1)
    cli("report")
    assert "ZeroDivisionError" in Path(record["dir"], "report.html").read_text()


def test_a_line_is_drawn_over_the_range_that_is_asked_for():
    result = run("experiment=line_ols")
    x, y = Report(x_range=[-5, 20]).drawn("The fitted line").lines[1].get_data()
    assert (x[0], x[-1], y[-1]) == pytest.approx((-5, 20, 1.9776566 * 20 - 0.9033107))
    for ends in ([3], [3, 3], [0, float("inf")]):
        with pytest.raises(mlcore.InputError, match="a low and a higher end"):
            mlcore.report(result, x_range=ends)


def test_a_page_has_plain_prices_a_named_legend_no_hints_and_no_other_files():
    lines = [f"{row},{3_690_860 + 1000 * row},{row % 3 == 0:d}" for row in range(40)]
    Path("data.csv").write_text("\n".join(["size,price,sold", *lines]))
    Path("private.csv").touch()
    result = run("dataset=table", "path=data.csv", "model=stump")
    page = mlcore.report(result).read_text()
    assert re.search(r">3,\d\d\d,860<", page)
    assert ">sold:<" in page
    assert "target=NAME" not in page
    Path("data.csv").rename("data2.csv")
    page = mlcore.report(result).read_text()
    assert "there is no such file" in page
    assert not re.search("private|data2", page)


def test_a_run_of_an_earlier_format_is_drawn_on_the_right_column_and_says_what_differs():
    result = run("model=stump", "evaluator=resub", "positive=virginica")
    record = json.loads((result.dir / "result.json").read_text())
    record["format_version"], record["learned"]["thresholds"][0]["feature"] = 1, 0
    (result.dir / "result.json").write_text(json.dumps(record))
    assert Report().having("by petal_width")
    assert not Report().notes
    file = result.dir / "predictions.csv"
    file.write_text(file.read_text().replace("rest,rest", "rest,virginica", 1))
    assert Report().having("by petal_width")
    assert "as it is fitted today" in Report().notes


def test_regions_and_lines_follow_the_threshold_and_the_logarithm():
    shares = []
    for threshold in (0.5, 0.05):
        run("dataset=gaussians", "model=logistic", decision_threshold=threshold)
        colours = Report().drawn("Decision regions").images[0].get_array()
        shares.append((colours == colours[-1, -1]).all(axis=2).mean())
    assert shares[0] < shares[1]
    x = np.linspace(0, 3, 30)
    run(data=(data := (x, np.exp(x))), model="ols", log_target=True)
    across, fitted = Report(data).drawn("The fitted line").lines[1].get_data()
    np.testing.assert_allclose(fitted, np.exp(across))


def test_the_top_of_a_tree_is_drawn():
    run("model=tree", "evaluator=resub")
    (tree,) = Report().having("The tree has")
    setosa, others = tree.root.branches
    assert (setosa.remark, setosa.branches) == ("50 rows: setosa (100%)", [])
    assert (others.label, len(others.branches)) == (setosa.label.replace("<=", ">"), 2)


def test_a_report_without_its_data_does_not_replace_one_that_had_it():
    write_table()
    result = run("dataset=table", "path=data.csv", "report=true")
    Path("data.csv").unlink()
    assert "leaves out" in mlcore.report(result).read_text()
    assert "Decision regions" in (result.dir / "report.html").read_text()
