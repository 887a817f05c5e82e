"""Exact nearest-neighbour search; docs/internals/neighbours.md explains the methods."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

import mlcore
from mlcore import Array
from mlcore_builtin.estimators._threads import workers_for
from mlcore_builtin.estimators.neighbours.duplicates import rows_worth_searching
from mlcore_builtin.estimators.neighbours.planning import Plan, cheapest_plan
from mlcore_builtin.estimators.neighbours.ranking import Neighbours
from mlcore_builtin.estimators.neighbours.space import Space
from mlcore_builtin.estimators.neighbours.spans import spans

__all__ = ["Neighbours", "search"]

# A task is brief, so that Ctrl-C and the progress bar answer quickly, and holds few values.
_TASK_NANOSECONDS = 3e8
_TASK_NEIGHBOURS = 2**18
_TASK_VALUES = 2**22
_TASK_QUERIES = 4096
_Summary = TypeVar("_Summary")


def search(
    train: Array,
    queries: Array | None,
    k: int,
    metric: str,
    summarise: Callable[[Neighbours], _Summary],
    summary_width: int = 1,
    planner: Callable[[Space, int], Plan] = cheapest_plan,
    rows: Array | None = None,
) -> list[_Summary]:
    """Summarise each query's `k` nearest rows; without `queries`, each row's nearest others.

    Neighbours are never held for all queries at once. `summarise` gets them a block at a time, in
    any thread, and its answers come back in order. `summary_width` is how many values it needs
    for each query. Without `queries`, `rows` lists the rows to answer for; by default, all.
    """
    leave_out = queries is None
    wanted = k + leave_out
    own = np.arange(len(train)) if rows is None else rows
    if queries is None:
        queries = train if len(own) == len(train) else train[own]
    with workers_for(train.size * len(queries)) as workers:
        kept = rows_worth_searching(train, wanted, len(queries))
        space = Space(train if len(kept) == len(train) else train[kept], queries, metric, workers)
        plan = planner(space, wanted)
        method = plan.build()

        def answer(span: slice) -> _Summary:
            ranking = method.nearest(space.queries[span], wanted)
            found = Neighbours(space.distances(ranking.costs), kept[ranking.rows])
            return summarise(found.without(own[span]) if leave_out else found)

        size = min(
            max(16, int(_TASK_NANOSECONDS / plan.per_query)),
            _TASK_NEIGHBOURS // wanted,
            _TASK_VALUES // max(space.columns, summary_width),
            _TASK_QUERIES,
        )
        tasks = spans(len(queries), size, workers.threads)
        return list(mlcore.progress(workers.map(answer, tasks), "Neighbours", len(tasks)))
