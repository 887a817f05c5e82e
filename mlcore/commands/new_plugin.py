from pathlib import Path
from typing import Annotated

from mlcore.commands.loading import plugins_for_command
from mlcore.parameters.parameter import Kind
from mlcore.scaffold import create_project
from mlcore.system.terminal import show


def command(name: str, /, *, kind: Annotated[Kind, "what the plugin provides"] = "model") -> int:
    """Create an installable plugin project in ./NAME, with one component and its tests."""
    source = create_project(name, kind, Path(), plugins_for_command().registry)
    show(
        f"Created {name}/. The component is in {source}. Next:\n\n"
        f"  pip install -e ./{name}\n"
        f"  mlcore {kind}={name}\n"
        f"  pip install pytest && pytest {name}"
    )
    return 0
