from typing import Annotated, Literal

import mlcore
from mlcore_builtin.datasets._bundled import from_bunch


def iris(
    variant: Annotated[
        Literal["sklearn", "uci"], "Fisher's values, or the UCI copy that differs in two rows"
    ] = "sklearn",
) -> mlcore.Dataset:
    """Fisher's 150 irises: four measurements, three species."""
    from sklearn.datasets import load_iris

    bunch = load_iris()
    if variant == "uci":
        bunch.data[[34, 37]] = (4.9, 3.1, 1.5, 0.1)
    columns = ("sepal_length", "sepal_width", "petal_length", "petal_width")
    return from_bunch(bunch, columns=columns, target="species")
