from typing import Annotated

import mlcore


def line(
    context: mlcore.Context,
    n: Annotated[int, mlcore.Parameter("points", minimum=2, maximum=10_000_000)] = 50,
    slope: Annotated[float, "the rise of y for each unit of x"] = 2.0,
    intercept: Annotated[float, "y where x is 0"] = -1.0,
    noise: Annotated[
        float, mlcore.Parameter("standard deviation around the line", minimum=0)
    ] = 1.0,
    x_max: Annotated[float, mlcore.Parameter("x is uniform from 0 to this", above=0)] = 10.0,
) -> mlcore.Dataset:
    """Points scattered around a straight line, drawn from the seed."""
    import numpy as np

    random = np.random.RandomState(context.seed)
    x = x_max * random.rand(n)
    y = slope * x + intercept + noise * random.randn(n)
    return mlcore.make_dataset(x, y, task="regression", columns=["x"], target="y")
