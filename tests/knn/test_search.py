"""Every search method returns what a plain loop does."""

import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

import mlcore
from mlcore_builtin.estimators._threads import Workers
from mlcore_builtin.estimators.neighbours import cells, direct, search
from mlcore_builtin.estimators.neighbours.direct import Direct, precise_enough
from mlcore_builtin.estimators.neighbours.planning import Plan, cheapest_plan
from mlcore_builtin.estimators.neighbours.scan import Scan
from mlcore_builtin.estimators.neighbours.sketch import (
    Embedding,
    Sketcher,
    Sketches,
    principal_axes,
)
from mlcore_builtin.estimators.neighbours.space import Space
from mlcore_builtin.estimators.neighbours.tree import Tree

METRICS = ["euclidean", "manhattan"]


def sketches(space, k, levels=1, dtype=np.float32, axes=0):
    sample = space.train[::2]
    embedding = Embedding(space, sample, levels, dtype)
    found = principal_axes(embedding(sample), min(axes, embedding.width)) if axes else None
    return Sketches(space, Sketcher(embedding, found), k)


def products(space, k, dtype):
    """Also where they are too loose to be chosen."""
    if not 2**-30 < space.peak < 2**30:
        dtype = np.float64
    return Direct(space, k, None if space.manhattan else dtype)


BOUNDS = {
    "differences": lambda space, k: Direct(space, k, None),
    "products": lambda space, k: products(space, k, np.float32),
    "double products": lambda space, k: products(space, k, np.float64),
    "whole": sketches,
    "double": lambda space, k: sketches(space, k, dtype=np.float64),
    "projected": lambda space, k: sketches(space, k, axes=3),
    "levels": lambda space, k: sketches(space, k, levels=4, axes=6),
}
METHODS = ["planned", "tree", *BOUNDS]


def normal(random, shape):
    return random.normal(size=shape)


def flat(random, shape):
    """Two real dimensions, on which projections and boxes are as tight as they get."""
    return normal(random, (shape[0], 2)) @ normal(random, (2, shape[1]))


def with_outliers(random, shape):
    return normal(random, shape) * np.where(random.random((shape[0], 1)) < 0.05, 1e30, 1)


DATA = {
    "normal": normal,
    "flat": flat,
    "float32": lambda r, shape: flat(r, shape).astype(np.float32),
    "float32 near its limit": lambda r, shape: r.uniform(-3e38, 3e38, shape).astype(np.float32),
    "uint8": lambda r, shape: r.integers(256, size=shape, dtype=np.uint8),
    "int8": lambda r, shape: r.choice([-128, 0, 127], shape).astype(np.int8),
    "bits": lambda r, shape: r.integers(2, size=shape).astype(bool),
    "wide integers": lambda r, shape: r.integers(-(2**62), 2**62, shape),
    "heavy ties": lambda r, shape: r.integers(3, size=shape) / 2,
    "tenths": lambda r, shape: r.integers(5, size=shape) / 10,
    "duplicate rows": lambda r, shape: r.choice(normal(r, (6, shape[1])), shape[0]),
    "all equal": lambda r, shape: np.full(shape, 0.3),
    "constant columns": lambda r, shape: np.where(np.arange(shape[1]) % 2, 7, normal(r, shape)),
    "offset": lambda r, shape: flat(r, shape) + 1e8,
    "offset integers": lambda r, shape: r.integers(9, size=shape) + 1e8,
    "far clusters": lambda r, shape: flat(r, shape) + 1e4 * r.integers(2, size=(shape[0], 1)),
    "mixed units": lambda r, shape: normal(r, shape) * np.logspace(-9, 9, shape[1]),
    "outliers": with_outliers,
}


def planner(method):
    def plan(space, k):
        if method == "tree":
            return Plan(lambda: Tree(space), 0, 1)
        return Plan(lambda: Scan(space, BOUNDS[method](space, k)), 0, 1)

    return cheapest_plan if method == "planned" else plan


def find(train, queries, k, metric="euclidean", method="planned"):
    parts = search(train, queries, k, metric, list, planner=planner(method))
    return [np.concatenate(pieces) for pieces in zip(*parts, strict=True)]


def plain_costs(train, query, metric):
    gaps = train.astype(float) - query.astype(float)
    return (abs(gaps) if metric == "manhattan" else gaps**2).sum(axis=1)


def plain_loop(train, queries, k, metric="euclidean"):
    distances, rows = [], []
    for position, query in enumerate(train if queries is None else queries):
        costs = plain_costs(train, query, metric)
        if queries is None:
            costs[position] = np.inf
        rows.append(costs.argsort(kind="stable")[:k])
        distances.append(costs[rows[-1]] if metric == "manhattan" else np.sqrt(costs[rows[-1]]))
    return np.array(distances), np.array(rows)


@pytest.fixture
def small_cells(monkeypatch):
    """Many cells and rounds on few rows."""
    monkeypatch.setattr(cells, "_CELL_ROWS", 4)
    monkeypatch.setattr(direct, "_LEAST_PAIRS", 1)


@st.composite
def problems(draw):
    kind = draw(st.sampled_from(list(DATA)))
    rows, columns = draw(st.integers(2, 150)), draw(st.integers(1, 20))
    values = DATA[kind](np.random.default_rng(draw(st.integers(0, 999))), (rows + 12, columns))
    values.flags.writeable = False
    queries = draw(st.sampled_from([None, values[rows - 2 :]]))
    most = rows - (queries is None)
    k = draw(st.just(most) | st.integers(1, most) | st.integers(1, min(most, 5)))
    return values[:rows], queries, k, draw(st.sampled_from(METRICS))


@pytest.mark.parametrize("method", METHODS)
@given(problem=problems())
def test_any_size_and_k_give_the_plain_loops_neighbours(method, problem):
    np.testing.assert_equal(find(*problem, method), list(plain_loop(*problem)))


@pytest.mark.usefixtures("small_cells")
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("kind", DATA)
def test_every_method_gives_the_plain_loops_neighbours(kind, metric):
    values = DATA[kind](np.random.default_rng(0), (700, 11))
    for problem in [(values[:600], values[600:], 3), (values[:150], None, 18)]:
        expected = list(plain_loop(*problem, metric))
        for method in METHODS:
            np.testing.assert_equal(find(*problem, metric, method), expected, method)


@pytest.mark.usefixtures("small_cells")
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("kind", DATA)
def test_no_bound_exceeds_its_cost(kind, metric):
    values = DATA[kind](np.random.default_rng(1), (200, 5))
    space = Space(values[:150], values[100:], metric, Workers())
    costs = np.array([plain_costs(space.train, query, metric) for query in space.queries])
    for build in BOUNDS.values():
        bounds = build(space, 1)
        encoded = bounds.encode(space.queries)
        floors = bounds.survey(encoded)[1]
        for cell, rows in enumerate(bounds.cells):
            limits = costs[:, rows] * bounds.scale
            assert (bounds.table(cell, encoded) <= limits).all()
            assert (floors[cell] <= limits.min(axis=1)).all()


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("power", [-1000, -600, -90, -55, 55, 90, 470, 600, 1020])
def test_huge_and_tiny_values_have_the_neighbours_of_ordinary_ones(power, metric):
    values = np.random.default_rng(2).uniform(-7, 7, (130, 6))
    scaled = np.ldexp(values, power)
    expected = plain_loop(values[:100], values[100:], 4, metric)[1]
    for method in METHODS:
        distances, rows = find(scaled[:100], scaled[100:], 4, metric, method)
        np.testing.assert_equal(rows, expected, method)
        assert np.isfinite(distances).all()


@pytest.mark.parametrize(
    ("offset", "scale", "dtype"),
    [(0, 1, np.float32), (1e4, 1, np.float64), (0, 1e20, np.float64), (1e8, 1, None)],
)
def test_products_are_used_only_where_rounding_leaves_them_tight(offset, scale, dtype):
    values = offset + scale * normal(np.random.default_rng(0), (500, 20))
    assert precise_enough(Space(values, values, "euclidean", Workers())) is dtype


def test_a_row_with_many_copies_is_never_its_own_neighbour():
    train = DATA["duplicate rows"](np.random.default_rng(5), (600, 3))
    np.testing.assert_equal(find(train, None, 4), list(plain_loop(train, None, 4)))


def test_values_too_far_apart_to_square_are_refused():
    train = np.array([[1.0], [2.0], [np.finfo(float).max]])
    with pytest.raises(mlcore.InputError, match=r"from 1 to 1\.8e\+308"):
        find(train, train[:1], 1)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("columns", [2**15, 70_000])
def test_the_widest_byte_rows_are_measured_exactly(columns, metric):
    train = np.zeros((3, columns), np.uint8)
    train[1:] = 255
    train[2, 0] = 254
    np.testing.assert_equal(find(train, None, 2, metric), list(plain_loop(train, None, 2, metric)))


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("kind", DATA)
def test_the_planned_search_is_exact_on_inputs_large_enough_for_threads(kind, metric):
    values = DATA[kind](np.random.default_rng(3), (3400, 50 if len(kind) % 2 else 9))
    train, queries = values[:3000], values[3000:]
    found = [array[::10] for array in find(train, queries, 5, metric)]
    np.testing.assert_equal(found, list(plain_loop(train, queries[::10], 5, metric)))


@pytest.mark.parametrize("kind", DATA)
@pytest.mark.parametrize(("rows", "columns", "asked"), [(20_000, 30, 20), (70, 5000, 9)])
def test_a_few_queries_on_long_or_wide_tables_are_exact(rows, columns, asked, kind):
    values = DATA[kind](np.random.default_rng(6), (rows + asked, columns))
    problem = values[:rows], values[rows:], 5
    np.testing.assert_equal(find(*problem), list(plain_loop(*problem)))


@pytest.mark.parametrize(
    ("train", "queries", "k"),
    [
        pytest.param(np.ones((20_000, 30)), None, 5, id="all rows equal"),
        pytest.param(
            np.random.default_rng(0).choice([-1, 1], (6000, 20)),
            np.zeros((2000, 20)),
            5,
            id="all distances equal",
        ),
        pytest.param(np.arange(4000.0)[:, None], None, 3999, id="k is every row"),
    ],
)
def test_memory_stays_within_the_budget(train, queries, k):
    with threadpool_limits(1):
        tracemalloc.start()
        search(train, queries, k, "euclidean", lambda found: [found.rows.sum(axis=1)])
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 80e6


@pytest.fixture
def shared_work():
    values = normal(np.random.default_rng(4), (2000, 50))
    return values, values[:600] + 0.1, 3, "euclidean"


def test_a_thread_limit_is_respected(shared_work):
    with threadpool_limits(1):
        threads = search(*shared_work, lambda found: threading.get_ident())
    assert set(threads) == {threading.get_ident()}


def test_searches_in_several_threads_agree_and_restore_the_thread_limits(shared_work):
    before = threadpool_info()
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: find(*shared_work), range(8)))
    np.testing.assert_equal(results, [list(plain_loop(*shared_work))] * 8)
    assert threadpool_info() == before


def test_svm_fits_beside_searches_restore_the_thread_limits(shared_work):
    X = shared_work[0][:200]
    jobs = [
        lambda: find(*shared_work),
        lambda: mlcore.component("model", "svm").fit(X, X[:, 0] > 0),
    ]
    for job in jobs:
        job()  # Loads their libraries.
    before = threadpool_info()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda job: job(), jobs * 10))
    assert threadpool_info() == before


def test_an_interrupt_abandons_the_remaining_queries(shared_work, monkeypatch):
    def interrupted(items, *_):
        next(iter(items))
        raise KeyboardInterrupt

    monkeypatch.setattr(mlcore, "progress", interrupted)
    answered = []
    with pytest.raises(KeyboardInterrupt):
        search(*shared_work, answered.append, summary_width=2**22)
    assert len(answered) < 300
