from typing import Any


def raw() -> Any:
    """The values as they are, flattened."""
    from mlcore_builtin.transformers.identity import Identity

    return Identity()
