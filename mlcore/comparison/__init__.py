"""How sure a score is, and which differences between runs are real."""

from collections.abc import Sequence

from mlcore.comparison.across import Benchmark, compare_across
from mlcore.comparison.ranking import Comparison, Standing, compare_results
from mlcore.storage.result import Result

__all__ = ["Benchmark", "Comparison", "Standing", "compare_results", "compare_runs"]


def compare_runs(results: Sequence[Result], rank_by: str | None = None) -> Comparison | Benchmark:
    """Runs on the same rows are compared row by row, and runs on several datasets by rank."""
    return compare_across(results, rank_by) or compare_results(results, rank_by=rank_by)
