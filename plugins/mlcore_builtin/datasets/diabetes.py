import mlcore
from mlcore_builtin.datasets._bundled import from_bunch


def diabetes() -> mlcore.Dataset:
    """442 patients: ten scaled measurements, and the disease's progression a year later."""
    from sklearn.datasets import load_diabetes

    return from_bunch(load_diabetes(), target="progression")
