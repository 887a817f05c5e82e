import mlcore
from mlcore_builtin.datasets._bundled import from_bunch


def breast_cancer() -> mlcore.Dataset:
    """569 Wisconsin tumours: 30 measurements, benign or malignant."""
    from sklearn.datasets import load_breast_cancer

    return from_bunch(load_breast_cancer(), target="diagnosis", mixed_units=True)
