from pathlib import Path
from typing import Annotated

import mlcore

MIRRORS = (
    "https://ossci-datasets.s3.amazonaws.com/mnist/",
    "https://storage.googleapis.com/cvdf-datasets/mnist/",
)
CHECKSUMS = {
    "train-images-idx3-ubyte.gz": "md5:f68b3c2dcbeaaa9fbdd348bbdeb94873",
    "train-labels-idx1-ubyte.gz": "md5:d53e105ee54ea40749a09fcbcd1e9432",
    "t10k-images-idx3-ubyte.gz": "md5:9fb629c4189551a2d022fa330f9573f3",
    "t10k-labels-idx1-ubyte.gz": "md5:ec29112dd5afa0611ce80d1b7f02629c",
}


def mnist(
    path: Annotated[Path | None, "a folder of IDX files; without it, downloaded once"] = None,
) -> mlcore.Dataset:
    """70,000 handwritten digits of 28 x 28 pixels, by LeCun, Cortes and Burges."""
    from mlcore_builtin.download import download
    from mlcore_builtin.idx import read_folder

    return read_folder(path or download("mnist", MIRRORS, CHECKSUMS), target="digit")
