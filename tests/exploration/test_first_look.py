"""What a student sees first: the summary, the notes, random rows, and each kind of column."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import mlcore
from support import run


def test_the_notes_are_a_runs_and_a_giveaway_is_not_the_best_column(shared_data):
    titanic = ["dataset=table", f"path={shared_data / 'tables/titanic.csv'}", "target=survived"]
    found = mlcore.explore(*titanic)
    assert found.notes == run(*titanic, "model=baseline").notes[: len(found.notes)]
    assert any("alive gives away" in note for note in found.notes)
    assert (found.ranking[0], found.ranking[-1]) == ("who", "alive")
    assert [column["name"] for column in found.columns if column["gives_away"]] == ["alive"]
    assert "Not ranked, for giving the target away: alive." in str(found)
    assert "\nalive " not in str(found)
    assert "\\n" not in str(found)


def test_images_get_a_short_summary_unless_details_are_asked_for():
    short, full = (str(mlcore.explore("dataset=digits", details=on)) for on in (False, True))
    assert len(short.splitlines()) < 30 < 100 < len(full.splitlines())
    assert "The largest class of digit is 3" in short


def test_random_rows_and_examples_follow_the_seed():
    first, again, other = (mlcore.explore(random_rows=8, seed=seed) for seed in (1, 1, 2))
    assert len(set(first.random_rows)) == 8
    assert first.random_rows == again.random_rows != other.random_rows
    assert first.examples == again.examples != other.examples
    assert [row // 50 for row in first.examples.values()] == [0, 1, 2]


@pytest.mark.parametrize(("distance", "name"), [("euclidean",) * 2, ("manhattan", "cityblock")])
def test_the_histogram_counts_each_pair_of_rows_once(distance, name):
    X, y = np.random.default_rng(0).normal(size=(40, 3)) * 9, np.arange(40) % 2
    found = mlcore.explore(data=(X, y), distance=distance, points=50).concentration["histogram"]
    edges = np.array(found["edges"]) * (1 + 1e-9)
    assert found["counts"] == np.histogram(pdist(X, name), edges)[0].tolist()
    within = np.concatenate([pdist(X[y == label], name) for label in (0, 1)])
    assert found["same_class"] == np.histogram(within, edges)[0].tolist()


def test_the_dimensions_and_points_of_the_concentration_plot_can_be_set():
    found = mlcore.explore("dimensions=range(1,102,50)", "points=100")
    (curve,) = found.concentration["uniform"]
    assert (curve["points"], curve["dimensions"]) == (100, [1, 51, 101])
    assert found.concentration["points"] == 100
    assert curve["ratios"] == sorted(curve["ratios"])
    assert "The ratio for uniform points" in str(found)


def test_dates_and_texts_read_as_they_were_written():
    frame = pd.DataFrame(
        {
            "day": pd.date_range("2020-03-01", periods=60),
            "review": [
                f"review number {row} says much about the parcel it got" for row in range(60)
            ],
            "size": np.arange(60) % 3 + np.arange(60) % 2,
            "label": ["good", "bad"] * 30,
        }
    )
    found = mlcore.explore(data=frame, rows=[1], points=20, dates=["day"], text=["review"])
    day, review, _ = found.columns
    assert (day["first"], day["last"]) == ("2020-03-01", "2020-04-29")
    assert (review["kind"], review["words"], review["separation"]) == ("text", 10, None)
    assert found.ranking[0] == "size"
    assert found.rows[0]["values"][:2] == ["2020-03-02", frame.review[1]]
    assert "review number 1 says much abo…" in str(found)


def test_a_date_is_credited_with_what_its_hour_says():
    times = pd.Series(pd.date_range("2020-03-01", periods=480, freq="h"))
    frame = pd.DataFrame({"time": times, "riders": np.sin(times.dt.hour) + 0.5})
    assert mlcore.explore(data=frame, points=20).columns[0]["separation"] == pytest.approx(1)


@pytest.mark.parametrize("task", ["regression", "classification"])
def test_many_categories_of_noise_do_not_outrank_a_real_signal(task):
    random = np.random.default_rng(0)
    signal = random.normal(size=600)
    y = signal + 1.5 * random.normal(size=600)
    noise = [f"town{number}" for number in random.integers(0, 280, 600)]
    frame = pd.DataFrame(
        {"town": noise, "signal": signal, "y": y if task == "regression" else y > 0}
    )
    found = mlcore.explore(data=frame)
    assert list(found.ranking) == ["signal", "town"]
    assert found.columns[0]["separation"] < 0.1
