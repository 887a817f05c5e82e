from pathlib import Path
from typing import Annotated

import mlcore

MIRRORS = ("https://raw.githubusercontent.com/zalandoresearch/fashion-mnist/master/data/fashion/",)
CHECKSUMS = {
    "train-images-idx3-ubyte.gz": "md5:8d4fb7e6c68d591d4c3dfef9ec88bf0d",
    "train-labels-idx1-ubyte.gz": "md5:25c81989df183df01b3e8a0aad5dffbe",
    "t10k-images-idx3-ubyte.gz": "md5:bef4ecab320f06d8554ea6380940ec79",
    "t10k-labels-idx1-ubyte.gz": "md5:bb300cfdad3c16e7a12a480ee83cd310",
}


def fashion_mnist(
    path: Annotated[Path | None, "a folder of IDX files; without it, downloaded once"] = None,
) -> mlcore.Dataset:
    """70,000 pictures of clothing of 28 x 28 pixels, by Zalando Research."""
    from mlcore_builtin.download import download
    from mlcore_builtin.idx import read_folder

    return read_folder(path or download("fashion_mnist", MIRRORS, CHECKSUMS), target="article")
