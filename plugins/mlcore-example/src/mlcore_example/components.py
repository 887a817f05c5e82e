"""The declarations: each function's signature gives its component's parameters."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np

import mlcore

_MOST_CELLS = 200_000_000


def svmlight(
    path: Annotated[Path, "a file of lines such as `1 3:0.5 7:2`"],
    task: Annotated[mlcore.Task | None, "classes or numbers; guessed when unset"] = None,
) -> mlcore.Dataset:
    """A file in the sparse text format of LIBSVM and SVMlight."""
    from sklearn.datasets import load_svmlight_file

    try:
        X, y = load_svmlight_file(str(path))
    except (OSError, ValueError) as error:
        raise mlcore.InputError(f"path={path} cannot be read as SVMlight: {error}") from None
    if X.shape[0] * X.shape[1] > _MOST_CELLS:
        raise mlcore.InputError(f"path={path} has shape {X.shape}, over {_MOST_CELLS:,} cells.")
    return mlcore.make_dataset(X.toarray(), y, task=task)


def deskew(context: mlcore.Context) -> Any:
    """Each image sheared upright and centred, which helps with handwriting."""
    from mlcore_example.deskewing import Deskew

    if context.schema.image_shape is None:
        raise mlcore.InputError("features=deskew needs images, such as dataset=digits.")
    return Deskew(context.schema.image_shape)


@mlcore.traits(tasks=["regression"], scale_matters=True, thread_safe=True)
def svd_ridge(
    alpha: Annotated[float, mlcore.Parameter("the penalty", above=0, one_pass=True)] = 1.0,
) -> Any:
    """Least squares with a penalty on large coefficients."""
    from mlcore_example.regression import Ridge

    return Ridge(alpha)


def forward(
    data: mlcore.Dataset,
    blocks: Annotated[int, mlcore.Parameter("how many blocks of rows to test", minimum=1)] = 5,
) -> mlcore.Evaluation:
    """For rows in time order: test each block on a model of all the rows before it."""
    if blocks >= len(data):
        raise mlcore.InputError(f"blocks={blocks} needs more than {len(data):,} rows; lower it.")
    _, *tests = np.array_split(np.arange(len(data)), blocks + 1)
    splits = [mlcore.Split(np.arange(test[0]), test) for test in tests]
    description = f"{blocks} blocks, each predicted from the rows before it"
    return mlcore.Evaluation(splits, description, over_time=True)
