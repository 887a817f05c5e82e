"""Views as HTML, for a notebook's cell."""

from mlcore.comparison import Comparison
from mlcore.comparison.across import Benchmark
from mlcore.pages.rendering import as_notebook_cell
from mlcore.storage.result import Result
from mlcore.views.benchmark import benchmark_view
from mlcore.views.comparison import comparison_view
from mlcore.views.run import run_view


def run_html(result: Result) -> str:
    return as_notebook_cell(run_view(result))


def comparison_html(comparison: Comparison) -> str:
    return as_notebook_cell(comparison_view(comparison))


def benchmark_html(benchmark: Benchmark) -> str:
    return as_notebook_cell(benchmark_view(benchmark))
