"""The scikit-learn transformers behind the built-in feature steps."""
