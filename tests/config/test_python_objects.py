"""A user's own scikit-learn objects, against scikit-learn's own cross-validation."""

import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection as splitters
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC

import mlcore
from support import mlflow_runs, run, sweep

WINE = load_wine(return_X_y=True)
FOLDS = KFold(3, shuffle=True, random_state=1)


def in_row_order(result):
    return result.predictions.predicted[np.argsort(result.predictions.row)]


@pytest.fixture
def shop():
    random, rows = np.random.RandomState(0), 90
    days = pd.Series(
        pd.Timestamp("2021-01-13") + pd.to_timedelta(random.randint(0, 400, rows), "D")
    )
    frame = pd.DataFrame(
        {
            "unit  count": random.randint(0, 9, rows),
            "weight": np.where(random.rand(rows) < 0.2, np.nan, random.rand(rows)).astype(
                "float32"
            ),
            "town": random.choice(["Ayr", "Ely", "Rye", None], rows),
            "size": pd.Categorical(random.choice([3, 1, 2], rows), [3, 2, 1, 0], ordered=True),
            "member": random.rand(rows) < 0.5,
            "visits": pd.array(random.choice([1, 2, None], rows), dtype="Int64"),
            "joined": days,
            "paid": days.dt.strftime("%d/%m/%Y"),
            "review": [" ".join(random.choice(list("abcdefgh"), 12) + "ood") for _ in range(rows)],
        }
    )
    return frame, frame["unit  count"] + frame["review"].str.count("food") + random.rand(rows)


def shop_columns():
    return make_column_transformer(
        (SimpleImputer(), ["unit  count", "weight"]),
        (OneHotEncoder(handle_unknown="ignore"), ["town", "member"]),
        (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_include="category")),
        (CountVectorizer(), "review"),
        sparse_threshold=0,
    )


def test_objects_give_what_scikit_learn_gives():
    result = run(data=WINE, features=PCA(3), model=SVC(C=30), evaluator=FOLDS)
    expected = cross_val_predict(make_pipeline(PCA(3), SVC(C=30)), *WINE, cv=FOLDS)
    assert in_row_order(result).astype(int).tolist() == expected.tolist()
    assert result.config["model"] == {"name": "SVC", "C": 30}
    assert result.config["evaluator"]["n_splits"] == 3


def test_a_pipeline_gets_the_dataframe_with_its_names_and_types(shop):
    seen = []

    def spy(frame):
        seen.append(frame)
        return frame[["unit  count"]]

    run(data=shop, model=make_pipeline(FunctionTransformer(spy), Ridge()), shuffle=False)
    pd.testing.assert_frame_equal(seen[0].isna(), shop[0].head(len(seen[0])).isna())
    assert seen[0].dtypes.equals(shop[0].dtypes)
    assert seen[0].dropna().equals(shop[0].head(len(seen[0])).dropna())


def test_a_pipeline_or_its_parts_predict_as_in_scikit_learn(shop):
    pipeline = make_pipeline(shop_columns(), Ridge())
    expected = cross_val_predict(pipeline, *shop, cv=FOLDS)
    for parts in ({"model": pipeline}, {"features": shop_columns(), "model": Ridge()}):
        result = run(data=shop, evaluator=FOLDS, **parts)
        assert in_row_order(result) == pytest.approx(expected, rel=1e-5)


def test_a_saved_pipeline_reads_new_texts_and_categories(shop):
    columns = shop_columns()
    del columns.transformers[2]
    pipeline = make_pipeline(columns, Ridge())
    result = run(data=shop, model=pipeline, save=True)
    new = shop[0].head(4).assign(town="Wye", review="food food good")
    assert mlcore.predict(result, new) == pytest.approx(pipeline.fit(*shop).predict(new), rel=1e-5)


def test_a_pipeline_that_asks_for_an_id_is_told_how_to_keep_it(shop):
    frame = shop[0].assign(id=np.arange(90))
    pipeline = make_pipeline(make_column_transformer(("passthrough", ["id"])), Ridge())
    with pytest.raises(mlcore.InputError, match=r"keep=\['id'\]"):
        run(data=(frame, shop[1]), model=pipeline)
    assert run(data=(frame, shop[1]), model=pipeline, keep=["id"]).status == "finished"


@pytest.mark.slow
def test_objects_are_swept_tuned_compared_and_tracked():
    scaled = make_pipeline(StandardScaler(), SVC())
    results = mlcore.sweep(data=WINE, model=[scaled, SVC(), SVC(gamma=1), "knn"], svc__C=[0.01, 1])
    assert [result.varied for result in results] == [
        {"model": "StandardScaler-SVC", "svc__C": 0.01},
        {"model": "StandardScaler-SVC", "svc__C": 1},
        {"model": "SVC"},
        {"model": "SVC-2"},
        {"model": "knn"},
    ]
    assert mlcore.compare(results).standings[0].result == results[1]
    assert "0.01" in [logged.data.params.get("model.svc__C") for logged in mlflow_runs()]
    tuned = run(data=WINE, model=scaled, tune={"svc__C": [1e-4, 1]})
    assert tuned.tuned == [{"model.svc__C": 1}]


def test_resume_notices_a_change_that_no_config_shows():
    def first_columns(count):
        return make_pipeline(FunctionTransformer(lambda X: X[:, :count]), SVC())

    first, again, other = (run(data=WINE, model=first_columns(n), resume=True) for n in (1, 1, 2))
    assert first.id == again.id != other.id


def test_a_fitted_object_is_left_alone_and_brings_nothing_that_it_learned():
    X, noise = WINE[0], np.random.RandomState(0).randint(0, 2, len(WINE[0]))
    forest = RandomForestClassifier(10, warm_start=True).fit(X, noise)
    assert run(data=(X, noise), model=forest).score < 0.7
    assert forest.random_state is None


def test_class_weights_go_by_label():
    X, y = WINE[0][:, 1:3], WINE[1] + 1
    model = LogisticRegression(class_weight={1: 20})
    result = run(data=(X, y), model=model, evaluator=FOLDS)
    assert (
        in_row_order(result).astype(int).tolist()
        == cross_val_predict(model, X, y, cv=FOLDS).tolist()
    )


def test_splitters_say_how_their_rows_depend(shop):
    frame = shop[0][["unit  count", "weight"]].assign(shop=np.arange(90) // 9)
    data, by_shop = (frame, shop[1]), splitters.GroupKFold(3)
    with pytest.raises(mlcore.InputError, match="needs groups="):
        run(data=data, evaluator=by_shop)
    grouped = run(data=data, evaluator=by_shop, groups="shop", tune={"k": [1, 3]})
    folds = pd.Series(grouped.predictions.fold).groupby(grouped.predictions.row // 9).nunique()
    assert (grouped.evaluation["dependence"], folds.max()) == ("groups", 1)
    assert run(data=data, evaluator=splitters.TimeSeriesSplit()).evaluation["dependence"] == "time"
    assert run(evaluator=splitters.LeaveOneOut()).metrics == run(evaluator="loo").metrics


def test_an_unseeded_splitter_follows_the_seed():
    first, again, other = sweep(evaluator=splitters.ShuffleSplit(2), seed=[1, 1, 2])
    assert first.evaluation == again.evaluation != other.evaluation


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"model": SVC}, r"write SVC\(\)"),
        ({"model": PCA()}, "predict method"),
        ({"model": make_pipeline(SVC()), "C": 3}, "takes svc__C"),
        ({"evaluator": 5}, "split method"),
        ({"model": Ridge()}, "needs a target of numbers"),
        ({"dataset": WINE}, "data="),
    ],
)
def test_a_wrong_object_is_named(values, message):
    with pytest.raises(mlcore.InputError, match=message):
        run(**values)


def test_a_constant_guess_names_its_class_by_label():
    data = (WINE[0], WINE[1] + 1)
    guess = DummyClassifier(strategy="constant", constant=2)
    for model in (guess, make_pipeline(StandardScaler(), guess)):
        assert set(run(data=data, model=model).predictions.predicted) == {"2"}


def test_predefined_folds_must_be_those_of_the_rows_in_use():
    folds = splitters.PredefinedSplit(np.arange(150) % 3)
    assert run(evaluator=folds).predictions.fold[:51].tolist() == [0] * 50 + [1]
    with pytest.raises(mlcore.InputError, match="folds for 150 rows, but 60 rows are in use"):
        run("take=60", evaluator=folds)


def test_a_pipeline_gets_amounts_times_and_numbered_dates_as_they_were_written():
    seconds = pd.Series(np.arange(40) * 1201)
    clock = pd.Timestamp("2020-01-01") + pd.to_timedelta(seconds, "s")
    frame = pd.DataFrame(
        {
            "engine": [f"{n:,}.0 CC" if n else None for n in seconds],
            "price": [f"${n}.50" for n in seconds],
            "start": clock.dt.strftime("%I:%M %p"),
            "at": clock.dt.time,
            "took": pd.to_timedelta(seconds, "s"),
            "first_date": 19_750_101 + seconds % 28,
            "excel_date": 43_000.5 + seconds,
            "timestamp": 1_583_193_600 + seconds,
            "last_date": 1_583_193_600_000 + seconds,
        }
    )

    def as_written(given):
        pd.testing.assert_frame_equal(given, frame)
        return given.took.dt.total_seconds().to_frame()

    model = make_pipeline(FunctionTransformer(as_written), Ridge(1e-9))
    result = run("evaluator=resub", model=model, data=frame.assign(y=seconds / 7))
    assert result.predictions.predicted == pytest.approx(seconds / 7, abs=1e-6)
