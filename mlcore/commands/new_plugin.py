from pathlib import Path
from typing import Annotated

from mlcore.commands.loading import plugins_for_command
from mlcore.scaffold import PluginKind, create_project, first_command
from mlcore.system.terminal import show


def command(
    name: str, /, *, kind: Annotated[PluginKind, "what the plugin provides"] = "model"
) -> int:
    """Create an installable plugin project in ./NAME, with working code and its tests."""
    source = create_project(name, kind, Path(), plugins_for_command().registry)
    show(
        f"Created {name}/. The code is in {source}. Next:\n\n"
        f"  pip install -e ./{name}\n"
        f"  {first_command(name, kind)}\n"
        f"  pip install pytest && pytest {name}"
    )
    return 0
