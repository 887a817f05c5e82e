# Which family of models suits the data? Each gets a small grid, on the same five folds.
defaults:
  - evaluator: kfold

hydra:
  sweeper:
    params:
      # Those that do not suit the target or the number of rows are left out, with a note.
      model: baseline,rule,stump,logistic,ols,ridge,lasso,knn,svm,tree,forest,boosting
      logistic.C: 0.001,0.01,0.1,1,10
      ridge.alpha: 0.1,1,10,100,1000
      lasso.scale_target: true
      lasso.alpha: 0.0003,0.001,0.003,0.01,0.1
      knn.k: 1,3,5,10,15,25
      svm.kernel: rbf
      svm.C: 0.3,1,3
      tree.max_depth: 3,6
      forest.n_estimators: 25,50,100
      boosting.max_iter: 25,50,100
