# @package _global_
# Least squares recovers the line y = 2x - 1 from 50 noisy points.
defaults:
  - override /dataset: line
  - override /model: ols
  - override /evaluator: resub

seed: 42
