from pathlib import Path
from typing import Annotated

import mlcore


def images(
    path: Annotated[Path, "a folder with a subfolder of images for each class"],
    image_shape: Annotated[
        list[int] | None,
        mlcore.Parameter("height and width; their own if small and all alike, else 32", minimum=1),
    ] = None,
) -> mlcore.Dataset:
    """Your own image files, read as grey pixels."""
    return mlcore.image_dataset(path, image_shape)
