"""Fetching a dataset's files once, into the user's cache."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import mlcore

_SILENCE_SECONDS = 15


def download(name: str, mirrors: Sequence[str], checksums: Mapping[str, str]) -> Path:
    """Return the cache folder of dataset `name`, after fetching what it lacks or holds damaged."""
    import pooch

    folder = Path(pooch.os_cache("mlcore")) / name
    downloader = pooch.HTTPDownloader(
        progressbar=sys.stderr.isatty(), chunk_size=1 << 16, timeout=_SILENCE_SECONDS
    )
    for file, checksum in checksums.items():
        failures = []
        for mirror in mirrors:
            try:
                # pooch's own way of making the folder fails when two processes start together.
                folder.mkdir(parents=True, exist_ok=True)
                pooch.retrieve(mirror + file, checksum, file, folder, downloader=downloader)
                break
            except (OSError, ValueError) as error:
                failures.append(f"{mirror}: {_reason(error)}")
        else:
            raise mlcore.InputError(
                f"dataset={name}: {file} could not be downloaded ({'; '.join(failures)}). "
                f"Put {', '.join(checksums)} in a folder and add path=FOLDER."
            )
    return folder


def _reason(error: OSError | ValueError) -> str:
    response = getattr(error, "response", None)
    if response is not None:
        return f"HTTP {response.status_code}"
    if isinstance(error, ValueError):
        return "what it sent has the wrong checksum"
    return f"{error.filename}: {error.strerror}" if error.filename else "the connection failed"
