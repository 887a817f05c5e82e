# One decision tree.
name: sklearn
estimator: sklearn.tree.DecisionTree
params:
  max_depth: null
  min_samples_leaf: 1
