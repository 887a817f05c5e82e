# A random forest.
name: sklearn
estimator: sklearn.ensemble.RandomForest
params:
  n_estimators: 100
  max_depth: null
