import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.datasets import load_iris
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import mlcore
from support import mlflow_runs, run, stored_runs, sweep


def test_arrays_and_frames_give_the_built_in_datasets_result():
    X, y = load_iris(return_X_y=True)
    frame = load_iris(as_frame=True).frame
    expected = run("k=9", "seed=4").confusion["matrix"]
    forms = [
        {"data": (X, y)},
        {"data": (X.tolist(), y.tolist())},
        {"data": frame},
        {"data": frame[frame.columns[::-1]], "target": "target"},
        {"data": (frame.drop(columns="target"), frame["target"])},
    ]
    for form in forms:
        assert run(k=9, seed=np.int64(4), features="raw", **form).confusion["matrix"] == expected
    assert X.flags.writeable


def test_a_frame_takes_the_column_options_of_a_file():
    frame = load_iris(as_frame=True).frame
    result = run(data=frame, drop=["sepal width (cm)"], deduplicate=True)
    kept = frame.drop(columns="sepal width (cm)").drop_duplicates()
    assert (result.data["rows"], result.data["columns"]) == (len(kept), list(kept.columns[:-1]))


def test_keyword_lists_are_swept_unless_the_parameter_takes_a_list():
    results = sweep(k=np.array([1, 3]), classes=["setosa", "virginica"])
    assert [(r.varied, r.data["rows"]) for r in results] == [({"k": 1}, 100), ({"k": 3}, 100)]


def test_a_component_is_a_plain_estimator():
    X, y = np.random.default_rng(0).normal(size=(60, 3)), np.array(["a", "b", "c"] * 20)
    ours = mlcore.component("model", "knn", k=4)
    assert isinstance(ours, BaseEstimator)
    assert list(cross_val_score(ours, X, y)) == list(cross_val_score(KNeighborsClassifier(4), X, y))


def test_a_variant_from_a_config_file_is_a_component_too():
    forest = mlcore.component("model", "forest", task="regression", seed=3)
    assert (type(forest).__name__, forest.random_state) == ("RandomForestRegressor", 3)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ((np.ones((5, 2)), [0, 1]), "one y for each row"),
        (([["a"], ["b"]], [0, 1]), "real numbers"),
        (([[np.inf], [1]], [0, 1]), "Row 0, column x0 is infinite"),
        (([[0], [1], [2]], [0, np.nan, 1]), "row 1"),
        (np.ones((5, 2)), r"an \(X, y\) pair"),
    ],
)
def test_unusable_data_is_refused(data, message):
    with pytest.raises(mlcore.InputError, match=message):
        run(data=data)
    assert stored_runs() == []


def test_calls_leave_the_process_as_they_found_it(tmp_path):
    program = """
        import logging, os, shutil, sys
        import hydra, mlcore
        from hydra import version
        from hydra.core.config_store import ConfigStore

        ConfigStore.instance().store("knn", {"mine": 1}, group="model")
        ConfigStore.instance().store("app", {"defaults": [{"model": "knn"}]})

        def state():
            root = logging.getLogger()
            options = ConfigStore.instance().list("model")
            return os.getcwd(), root.level, root.handlers[:], version.getbase(), options

        with hydra.initialize(version_base="1.2"):
            before = state()
            mlcore.run("k=1")
            shutil.rmtree("runs")
            mlcore.sweep("k=2,3")
            mlcore.run("k=4")
            assert state() == before
            assert hydra.compose("app") == {"model": {"mine": 1}}
        assert "mlflow" not in sys.modules
        assert [name for name in os.environ if "MLFLOW" in name] == ["MLFLOW_DISABLE_TELEMETRY"]
    """
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(program)], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert [run.data.params.get("model.k") for run in mlflow_runs()] == [None, "2", "3", "4"]
    assert [path.name for path in tmp_path.iterdir()] == ["runs"]


def test_masked_cells_are_gaps_and_byte_labels_are_text():
    X, y = load_iris(return_X_y=True)
    hidden = np.arange(X.size).reshape(X.shape) % 7 == 0
    masked = run(data=(np.ma.array(np.where(hidden, -999, X), mask=hidden), y.astype("S1")))
    plain = run(data=(np.where(hidden, np.nan, X), y))
    assert masked.data["fingerprint"] == plain.data["fingerprint"]


def test_sections_take_a_dict_and_sweeps_any_ordered_values():
    results = sweep(seed=(n for n in (1, 2)), tune={"k": [1, 3]}, select={"take": 90})
    assert [result.varied for result in results] == [{"seed": 1}, {"seed": 2}]
    assert (results[0].config["tune"]["model.k"], results[0].data["rows"]) == ([1, 3], 90)


def test_a_list_is_swept_only_when_it_is_deeper_than_its_parameter():
    near, far = [[0, 0], [1, 1]], [[0, 0], [9, 9]]
    assert [result.varied for result in sweep(dataset="gaussians", means=near)] == [{}]
    swept = sweep(dataset="gaussians", means=[near, far])
    assert [result.varied["means"] for result in swept] == [near, far]


def test_a_component_takes_data_in_the_same_shapes_as_a_run():
    evaluation = mlcore.component("evaluator", "kfold", data=load_iris())
    assert [len(split.test) for split in evaluation.splits] == [30] * 5


@pytest.mark.parametrize(
    ("values", "advice"),
    [
        ({"model": KNeighborsClassifier}, "takes an object, not a class"),
        ({"evaluator": 5}, "evaluator= takes a name"),
        ({"data": "iris.csv", "target": "species"}, "takes a path="),
        ({"k": [1, 3]}, "run a sweep"),
    ],
)
def test_an_argument_of_the_wrong_sort_is_explained(values, advice):
    with pytest.raises(mlcore.InputError, match=advice):
        run(**values)


def test_a_list_may_be_swept_against_none_and_names_come_in_an_array():
    results = sweep(model=np.array(["stump"]), classes=[None, ["setosa", "virginica"]])
    assert [result.data["rows"] for result in results] == [150, 100]


def test_missing_marks_gaps_in_a_dataframe():
    frame = load_iris(as_frame=True).frame
    frame.iloc[::9, 0] = np.nan
    marked = run(data=frame.fillna(-999), missing=[-999], model="tree", save=True)
    plain = run(data=frame, model="tree", save=True)
    assert marked.data["decisions"] == plain.data["decisions"]
    assert marked.predictions.predicted.tolist() == plain.predictions.predicted.tolist()


def test_calls_from_several_threads_do_not_disturb_each_other():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(4) as pool:
            scores = list(pool.map(lambda name: run(model=name).score, ["stump", "rule"] * 8))
    finally:
        sys.setswitchinterval(interval)
    assert scores == [run("model=stump").score, run("model=rule").score] * 8
