"""Refuse an unsupported Python by name: pip would first blame a dependency that it cannot find."""

import platform
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class SupportedPython(BuildHookInterface):
    def initialize(self, version: str, build_data: "dict[str, Any]") -> None:
        project, running = self.metadata.core, platform.python_version()
        if not project.python_constraint.contains(running, prereleases=True):
            raise SystemExit(f"mlcore requires Python {project.requires_python}, not {running}.")
