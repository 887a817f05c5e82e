# Gradient-boosted trees.
name: sklearn
estimator: sklearn.ensemble.HistGradientBoosting
params:
  learning_rate: 0.1
  max_iter: 100
  max_depth: null
