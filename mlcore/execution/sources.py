"""A digest of a package's source code, and of the modules that it imports."""

import ast
import hashlib
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path

_first_read: dict[Path, bytes] = {}


def source_digest(package: str, with_imports: bool) -> str:
    """Of a whole package, since a component's logic is rarely all in its own file."""
    files = _files(package)
    parts = [file.read_bytes() for file in files]
    if with_imports:
        parts += _imported(files, {package, "mlcore", *sys.stdlib_module_names})
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def module_digest(name: str) -> str:
    """Of a top-level module that a config names, which is not imported to find out."""
    parts = _module(name, None, {"mlcore", *sys.stdlib_module_names})
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def _imported(files: list[Path], seen: set[str]) -> Iterator[bytes]:
    """Read from the source, because an import inside a function has not happened yet."""
    for file in files:
        with suppress(SyntaxError, ValueError):
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Import):
                    for alias in node.names:
                        yield from _module(alias.name.partition(".")[0], file.parent, seen)
                elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                    yield from _module(node.module.partition(".")[0], file.parent, seen)


def _module(name: str, beside: Path | None, seen: set[str]) -> Iterator[bytes]:
    if name in seen:
        return
    seen.add(name)
    roots = _roots(name, beside)
    if any({"site-packages", "dist-packages"} & set(root.parts) for root in roots):
        with suppress(PackageNotFoundError):
            yield version(name).encode()
        yield from (file.read_bytes() for file in _entry_files(roots))
        return
    files = _files(name, beside)
    for file in files:
        source = file.read_bytes()
        yield source
        # A notebook goes on running a module as first imported, which is neither old nor new code.
        if (first := _first_read.setdefault(file, source)) != source:
            yield first
    yield from _imported(files, seen)


def _roots(name: str, beside: Path | None) -> list[Path]:
    """The folders of a package, or the file of a module."""
    spec = getattr(sys.modules[name], "__spec__", None) if name in sys.modules else find_spec(name)
    if spec is None and beside:
        spec = PathFinder.find_spec(name, [str(beside)])
    if spec is None:
        return []
    if spec.submodule_search_locations:
        return [Path(folder) for folder in spec.submodule_search_locations]
    return [Path(spec.origin)] if spec.origin and spec.has_location else []


def _files(name: str, beside: Path | None = None) -> list[Path]:
    found = (root.rglob("*.py") if root.is_dir() else [root] for root in _roots(name, beside))
    return sorted(file for files in found for file in files if file.is_file())


def _entry_files(roots: list[Path]) -> Iterator[Path]:
    files = (root / "__init__.py" if root.is_dir() else root for root in roots)
    return filter(Path.is_file, files)
