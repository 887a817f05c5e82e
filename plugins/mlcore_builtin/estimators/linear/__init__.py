"""Linear models with a penalty, and the numerical parts that they share with least squares."""
