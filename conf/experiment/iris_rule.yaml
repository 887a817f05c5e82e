# @package _global_
# One measurement tells the irises apart: the nearest class mean on the best column.
defaults:
  - override /dataset: iris
  - override /model: rule
  - override /evaluator: resub

dataset:
  variant: uci
