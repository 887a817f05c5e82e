from collections.abc import Sequence
from typing import Annotated

import mlcore

_MOST_VALUES = 100_000_000


def gaussians(
    context: mlcore.Context,
    n: Annotated[int, mlcore.Parameter("points in each cloud", minimum=1, maximum=5_000_000)] = 500,
    means: Annotated[Sequence[Sequence[float]], "the centre of each cloud"] = ((1, 0.5), (4, 5)),
    covariance: Annotated[Sequence[Sequence[float]], "the covariance matrix of every cloud"] = (
        (1, 0.1),
        (0.1, 1.2),
    ),
) -> mlcore.Dataset:
    """Normal clouds of points, one a class, drawn from the seed."""
    import numpy as np

    width = len(means[0]) if means else 0
    if len(means) < 2 or width == 0 or any(len(mean) != width for mean in means):
        raise mlcore.InputError(
            f"dataset.means={means} is not valid: give two or more centres of one length, "
            "such as [[1,0.5],[4,5]]."
        )
    if n * len(means) * width > _MOST_VALUES:
        raise mlcore.InputError(
            f"dataset.n={n} is too large for {len(means)} clouds in {width} dimensions: "
            f"they may hold {_MOST_VALUES:,} values in all."
        )
    random = np.random.RandomState(context.seed)
    try:
        clouds = [random.multivariate_normal(m, covariance, n, check_valid="raise") for m in means]
    except ValueError:
        raise mlcore.InputError(
            f"dataset.covariance={covariance} is not valid: for these means it must be a "
            f"symmetric, positive semi-definite {width} x {width} matrix."
        ) from None
    labels = np.repeat(np.arange(len(means)), n)
    return mlcore.make_dataset(np.vstack(clouds), labels, task="classification", target="cloud")
