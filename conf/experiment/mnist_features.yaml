# @package _global_
# Four ways to describe an image, for a linear SVM on 3 against 9.
defaults:
  - override /dataset: mnist
  - override /model: svm
  - override /evaluator: swap

select:
  classes: [3, 9]

hydra:
  sweeper:
    params:
      features: raw,binarized,rowcol,edges
