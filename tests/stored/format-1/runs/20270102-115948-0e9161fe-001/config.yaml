dataset:
  name: table
  path: plants.csv
  target: null
  test_path: null
  task: null
  drop: null
  keep: null
  categorical: null
  missing: null
  deduplicate: false
  image_shape: null
  header: null
  sep: null
  decimal: null
  encoding: null
  skip: null
  sheet: null
features:
  name: auto
model:
  name: knn
  k: 99
  metric: euclidean
  weights: uniform
  ties: smallest
evaluator:
  name: holdout
  test_size: null
  shuffle: true
  stratify: false
select:
  part: all
  take: null
  sample: random
  classes: null
  positive: null
tune: null
seed: 0
runs_dir: runs
tracking: none
output: text
save: true
report: false
resume: false
jobs: 1
cluster: null
