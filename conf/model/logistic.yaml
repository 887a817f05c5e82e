# Logistic regression, for classes.
name: sklearn
estimator: sklearn.linear_model.LogisticRegression
params:
  C: 1.0
  max_iter: 1000
scale_matters: true
