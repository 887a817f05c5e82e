import mlcore
from mlcore_builtin.datasets._bundled import from_bunch


def wine() -> mlcore.Dataset:
    """178 wines: 13 chemical measurements, three cultivars."""
    from sklearn.datasets import load_wine

    return from_bunch(load_wine(), target="cultivar", mixed_units=True)
