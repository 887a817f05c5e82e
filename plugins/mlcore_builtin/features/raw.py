from typing import Any

import mlcore


@mlcore.traits(thread_safe=True)
def raw() -> Any:
    """The values as they are, with no scaling."""
    from mlcore_builtin.transformers.identity import Identity

    return Identity()
