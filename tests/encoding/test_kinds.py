"""Each kind of column becomes numbers, learned from training rows only."""

import numpy as np
import pandas as pd
import pytest
import skops.io
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder

import mlcore
from mlcore.encoding import TableEncoder
from mlcore.encoding.dates import calendar

SCHEMA = mlcore.Schema(
    task="regression", columns=("n", "hue"), categories={"hue": tuple("abcdefgh")}
)
WORDS = ["good", "bad", "tea", "cake", "fresh", "stale", "sweet", "bitter"]


def encode(X, y=None, **described):
    """The encoded rows as a frame, and the encoder. The only column is named `c`."""
    options = {
        k: described.pop(k)
        for k in ("keeps_codes", "max_categories", "whole_dates")
        if k in described
    }
    encoder = TableEncoder(mlcore.Schema("regression", ("c",), **described), **options)
    encoded = encoder.fit_transform(np.asarray(X, float)[:, None], y)
    return pd.DataFrame(encoded, columns=encoder.schema_.columns), encoder


def days(times):
    return ((times - pd.Timestamp(0)) / pd.Timedelta(days=1)).to_numpy()


@pytest.mark.parametrize("seed", range(10))
def test_numbers_and_categories_are_encoded_as_by_scikit_learn(seed):
    random = np.random.default_rng(seed)
    X = np.c_[random.normal(size=40), random.integers(0, 8, 40)]
    X[random.random(X.shape) < 0.2] = np.nan
    X[0] = np.nan
    numbers = SimpleImputer(strategy="median", add_indicator=True).fit(X[:12, :1])
    hues = OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(X[:12, 1:])
    expected = np.c_[numbers.transform(X[:, :1]), hues.transform(X[:, 1:])]
    np.testing.assert_allclose(TableEncoder(SCHEMA).fit(X[:12]).transform(X), expected)


def test_each_column_says_where_it_came_from():
    schema = TableEncoder(SCHEMA).fit(np.array([[1.0, 2], [np.nan, 0]])).schema_
    assert schema.columns == ("n", "n is missing", "hue=a", "hue=c")
    assert [(o.column, o.role, o.category) for o in schema.origins] == [
        ("n", "value", None), ("n", "gap", None), ("hue", "category", "a"), ("hue", "category", "c")
    ]  # fmt: skip


def test_a_gap_that_training_never_saw_is_a_typical_value():
    encoder = TableEncoder(SCHEMA).fit(np.array([[1.0, 2], [2, 2], [9, 0]]))
    assert encoder.transform(np.full((1, 2), np.nan)).tolist() == [[2, 0, 1]]


def test_a_column_with_no_training_value_is_only_its_gaps():
    encoder = TableEncoder(SCHEMA).fit(np.full((3, 2), np.nan))
    assert encoder.transform(np.array([[np.nan, 0], [5, np.nan]])).tolist() == [
        [0, 1, 0],
        [5, 0, 1],
    ]


def test_calendar_parts_are_those_of_pandas():
    minutes = np.random.default_rng(0).integers(-(10**8), 10**8, 2000)
    times = pd.DatetimeIndex(pd.to_datetime(minutes * 60, unit="s"))
    expected = [
        times.year,
        times.month,
        times.day,
        times.day_of_week,
        times.hour + times.minute / 60,
    ]
    np.testing.assert_allclose(list(calendar(days(times)).values()), expected)


@pytest.mark.parametrize(
    ("step", "count", "cycles"),
    [
        ("h", 100, {"hour"}),
        ("h", 400, {"hour", "weekday"}),
        ("D", 800, {"weekday", "month"}),
        ("MS", 60, {"month"}),
        ("YS", 60, set()),
        ("D", 15, set()),
    ],
)
def test_dates_get_waves_only_for_the_cycles_that_they_can_show(step, count, cycles):
    frame, _ = encode(days(pd.date_range("1960", periods=count, freq=step)), dates=("c",))
    assert {name.split(".")[1] for name in frame.columns[1:]} == cycles


def test_a_model_that_reads_codes_gets_whole_date_parts_and_its_gaps():
    times = pd.DatetimeIndex(["2020-03-02 09:30", None, "2020-04-02 17:00"])
    frame, _ = encode(days(times), dates=("c",), keeps_codes=True, whole_dates=True)
    assert frame.iloc[0, 1:].to_dict() == {"c.month": 3, "c.weekday": 0, "c.hour": 9.5}
    assert frame.iloc[1].isna().all()


def test_thousands_of_categories_have_a_bounded_width():
    towns = {"c": tuple(f"town {i}" for i in range(10_001))}
    codes = np.arange(20_002) % 10_001
    frame, _ = encode(codes, codes * 1.0, categories=towns)
    assert frame.shape[1] == 100 + 1 + 30 + 1
    assert (frame.iloc[:, :101].sum(axis=1) == 1).all()
    frame, encoder = encode(
        codes, codes * 1.0, categories=towns, keeps_codes=True, max_categories=255
    )
    assert frame["c"].nunique() == 255
    assert list(encoder.schema_.categories) == ["c"]


def test_a_category_mean_never_holds_the_rows_own_target():
    codes, y = np.arange(2000) // 2, np.random.default_rng(0).normal(size=2000)
    frame, encoder = encode(codes, y, categories={"c": tuple(map(str, range(1001)))})
    assert abs(np.corrcoef(frame["c.mean"], y)[0, 1]) < 0.1
    means = pd.Series((y - y.mean()) / y.std()).groupby(codes).sum() / (2 + 5)
    np.testing.assert_allclose(encoder.transform(np.arange(1001.0)[:, None])[:, -1], [*means, 0])


@pytest.mark.parametrize("texts", [("a", "b", "c"), ("", "!", "?"), ("same same",) * 3])
def test_texts_with_nothing_to_tell_apart_are_zeros(texts):
    frame, _ = encode([0, 1, 2], categories={"c": texts}, texts=("c",))
    assert frame.shape[1] > 0
    assert not frame.any(axis=None)


def test_text_without_spaces_is_read_by_its_characters():
    texts = ("这个很好吃", "茶很好喝", "这个太差了", "茶太差")
    frame, _ = encode(range(4), categories={"c": texts}, texts=("c",))
    assert len(frame.drop_duplicates()) == 4


def test_past_the_limit_of_cells_encoding_is_refused(monkeypatch):
    monkeypatch.setattr("mlcore.encoding.MOST_CELLS", 50)
    with pytest.raises(mlcore.InputError, match=r"8 columns of 8 rows; the limit is 50 cells"):
        encode(range(8), categories={"c": tuple("abcdefgh")})


def every_kind(seed, rows):
    """Cells of every kind, as a frame; the seed decides even which categories and words occur."""
    random = np.random.default_rng(seed)
    words = [*WORDS, f"only{seed}"]
    frame = pd.DataFrame({
        "number": random.normal(seed, size=rows),
        "date": 18_000 + random.random(rows) * 400 * (seed + 1),
        "few": random.choice(["a", "b", f"a{seed}"], rows),
        "many": [f"shop {i}" for i in random.integers(seed * 50, 300, rows)],
        "text": [" ".join(random.choice(words, 6)) for _ in range(rows)],
    })  # fmt: skip
    return frame.mask(random.random(frame.shape) < 0.05 * seed)


@pytest.mark.parametrize(
    "options", [{}, {"whole_dates": True}, {"keeps_codes": True, "max_categories": 120}]
)
def test_rows_beyond_training_change_nothing_even_through_the_lists_of_categories(options):
    y, outputs = np.random.default_rng(0).normal(size=400), []
    for other in (2, 3):
        frame = pd.concat([every_kind(1, 400), every_kind(other, 100)])
        coded = {name: pd.factorize(frame[name], sort=True) for name in ("few", "many", "text")}
        X = frame.assign(
            **{n: np.where(c < 0, np.nan, c) for n, (c, _) in coded.items()}
        ).to_numpy()
        categories = {name: tuple(known) for name, (_, known) in coded.items()}
        schema = mlcore.Schema(
            "regression", tuple(frame), categories=categories, dates=("date",), texts=("text",)
        )
        encoder = TableEncoder(schema, **options)
        fitted = encoder.fit_transform(X[:400], y)
        saved = skops.io.dumps(encoder)
        loaded = skops.io.loads(saved, skops.io.get_untrusted_types(data=saved))
        output = pd.DataFrame(
            np.r_[fitted, loaded.transform(X[:400])], columns=encoder.schema_.columns
        )
        for name, known in encoder.schema_.categories.items():
            output[name] = output[name].map(dict(enumerate(known)))
        outputs.append(output)
    pd.testing.assert_frame_equal(*outputs, check_exact=True)
