# @package _global_
# Nearest neighbours on the odd digits, for k from 4 to 40.
defaults:
  - override /dataset: mnist
  - override /model: knn
  - override /evaluator: holdout

select:
  classes: [1, 3, 5, 7, 9]

hydra:
  sweeper:
    params:
      k: range(4,41,4)
