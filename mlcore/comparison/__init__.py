"""How sure a score is, and which differences between runs are real."""

from mlcore.comparison.ranking import Comparison, Standing, compare_results

__all__ = ["Comparison", "Standing", "compare_results"]
