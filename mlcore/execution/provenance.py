"""What a result depends on besides its config: the data, the code and the package versions."""

import hashlib
import json
import platform
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

from mlcore.components.declaration import Component
from mlcore.components.registry import Registry
from mlcore.config.settings import OPERATIONAL
from mlcore.parameters.parameter import KINDS
from mlcore.storage.records import Section
from mlcore.storage.result import Result

_PACKAGES = ("mlcore-experiments", "numpy", "scipy", "scikit-learn")


class Provenance:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._digests: dict[str, str] = {}

    def stamp(self, job: Result, fingerprint: str) -> Result:
        """Fill in `versions`, `code` and `key`."""
        config, installed = job.config, self._registry.versions
        used = [c for kind in KINDS for c in self._components(kind, config[kind])]
        if config["tune"]:
            used += self._components("evaluator", config["tune"]["evaluator"])
        plugins = {c.provider: installed[c.provider] for c in used if c.provider in installed}
        versions = {**self._versions, **plugins}
        code = {"mlcore": self._digest("mlcore")}
        code |= {f"{c.kind}={c.name}": self._digest(c.package) for c in used}
        decisive = {key: value for key, value in config.items() if key not in OPERATIONAL}
        identity = json.dumps([decisive, fingerprint, code, versions], sort_keys=True)
        key = hashlib.sha256(identity.encode()).hexdigest()[:32]
        return replace(job, versions=versions, code=code, key=key)

    @cached_property
    def _versions(self) -> dict[str, str]:
        return {"python": platform.python_version(), **{name: version(name) for name in _PACKAGES}}

    def _components(self, kind: str, config: Section) -> Iterator[Component]:
        component = self._registry.get(kind, config["name"])
        yield component
        for name, setting in component.settings.items():
            if (inner := setting.details.names_component) and config[name]:
                for item in config[name] if isinstance(config[name], list) else [config[name]]:
                    yield from self._components(inner, item)

    def _digest(self, package: str) -> str:
        """Of a whole package, since a component's logic is rarely all in its own file."""
        if package not in self._digests:
            module = sys.modules.get(package)
            folders = map(Path, getattr(module, "__path__", ()))
            files = sorted(file for folder in folders for file in folder.rglob("*.py"))
            if not files and (single := getattr(module, "__file__", None)):
                files = [Path(single)]
            source = b"\0".join(file.read_bytes() for file in files)
            self._digests[package] = hashlib.sha256(source).hexdigest()[:16]
        return self._digests[package]
