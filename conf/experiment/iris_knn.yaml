# @package _global_
# Five nearest neighbours on the irises, with a quarter held out.
defaults:
  - override /dataset: iris
  - override /model: knn
  - override /evaluator: holdout

seed: 1
model:
  k: 5
