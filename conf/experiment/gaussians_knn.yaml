# @package _global_
# Seven nearest neighbours on two clouds of points; the report draws the decision regions.
defaults:
  - override /dataset: gaussians
  - override /model: knn
  - override /evaluator: holdout

model:
  k: 7
