# The choice in each group. Parameters and their defaults are declared by the components
# themselves: `mlcore --cfg job` prints them all.
defaults:
  - _self_
  - dataset: iris
  - features: auto
  - model: knn
  - evaluator: holdout
  - experiment: null
  - override hydra/sweeper: mlcore
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

hydra:
  output_subdir: null
