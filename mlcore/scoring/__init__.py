"""Metrics, predictions, intervals and significance tests."""
