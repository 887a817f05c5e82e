"""The scikit-learn estimators behind the built-in models."""
