# @package _global_
# A single pixel tells a handwritten 0 from a 1.
defaults:
  - override /dataset: mnist
  - override /features: binarized
  - override /model: rule
  - override /evaluator: resub

select:
  part: test
  classes: [0, 1]
