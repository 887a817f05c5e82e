# @package _global_
# A linear SVM on 3 against 9, then again with training and test rows exchanged.
defaults:
  - override /dataset: mnist
  - override /model: svm
  - override /evaluator: swap

select:
  classes: [3, 9]
