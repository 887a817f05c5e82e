"""What a result depends on besides its config: the data, the code and the package versions."""

import hashlib
import json
import platform
from dataclasses import replace
from functools import cache, partial
from importlib.metadata import version

from mlcore.components.registry import Registry
from mlcore.config.settings import OPERATIONAL
from mlcore.config.used import named_classes, used_components
from mlcore.execution.sources import module_digest, source_digest
from mlcore.storage.result import Result

_PACKAGES = ("mlcore-experiments", "numpy", "scipy", "scikit-learn")
_OURS = ("mlcore", "mlcore-experiments")
"""Providers whose imports need no digest, since `_PACKAGES` covers them."""


class Provenance:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._digest = cache(partial(source_digest, with_imports=True))
        self._module_digest = cache(module_digest)

    def stamp(self, job: Result, fingerprint: str) -> Result:
        """Fill in `versions`, `code` and `key`."""
        config, installed = job.config, self._registry.versions
        used = [component for component, _ in used_components(config, self._registry)]
        # Every metric and check has a part in the result, whichever components were chosen.
        for kind in ("metric", "check"):
            used += [c for c in self._registry.components(kind) if c.provider not in _OURS]
        plugins = {c.provider: installed[c.provider] for c in used if c.provider in installed}
        versions = {**_versions(), **plugins}
        code = {"mlcore": _own_digest("mlcore")}
        for c in used:
            # A component made from a user's object has no source, and brings its own digest.
            digest = _own_digest if c.provider in _OURS else self._digest
            own = getattr(c.factory, "digest", None)
            code[f"{c.kind}={c.name}"] = own or digest(c.package)
        for name in named_classes(config, self._registry):
            module, dot, _ = name.partition(".")
            if dot and module.isidentifier():
                code[module] = self._module_digest(module)
        decisive = {key: value for key, value in config.items() if key not in OPERATIONAL}
        identity = json.dumps([decisive, fingerprint, code, versions], sort_keys=True)
        key = hashlib.sha256(identity.encode()).hexdigest()[:32]
        return replace(job, versions=versions, code=code, key=key)


@cache
def _own_digest(package: str) -> str:
    """Read once, since a process goes on running the mlcore that it imported."""
    return source_digest(package, with_imports=False)


@cache
def _versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: version(name) for name in _PACKAGES}}
