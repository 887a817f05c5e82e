"""The built-in metrics, each defined as scikit-learn defines it.

A metric's `by_row` function gives each row's influence: how much the metric would change if that
row counted a little more, times the number of rows. For a plain mean it is the row's own score.
"""
