from pathlib import Path

import pytest

import mlcore


@pytest.fixture
def read():
    """Write text or bytes to a file, and read it as `dataset=table` does."""

    def read(content, name="data.csv", **options):
        if content is not None:
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return mlcore.component("dataset", "table", path=name, **options)

    return read
