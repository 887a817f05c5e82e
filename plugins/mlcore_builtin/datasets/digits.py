import mlcore
from mlcore_builtin.datasets._bundled import from_bunch


def digits() -> mlcore.Dataset:
    """1,797 handwritten digits of 8 x 8 pixels."""
    from sklearn.datasets import load_digits

    return from_bunch(load_digits(), target="digit", image_shape=(8, 8), image_scale=16)
