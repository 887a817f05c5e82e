"""Reports: a run or a sweep as one HTML page."""

from mlcore.reporting.api import is_tracked, report, write_report

__all__ = ["is_tracked", "report", "write_report"]
