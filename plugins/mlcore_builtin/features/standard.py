from typing import Any


def standard() -> Any:
    """Each column less its training mean, over its training standard deviation."""
    from mlcore_builtin.transformers.standardizer import Standardizer

    return Standardizer()
