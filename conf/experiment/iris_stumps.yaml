# @package _global_
# One threshold for each species against the rest, scored by leave-one-out.
defaults:
  - override /dataset: iris
  - override /model: stump
  - override /evaluator: loo

hydra:
  sweeper:
    params:
      positive: setosa,versicolor,virginica
