"""Load plugins for a command."""

import sys
from contextlib import redirect_stdout

from mlcore.components.discovery import Plugins, load_plugins
from mlcore.system.terminal import tell


def plugins_for_command() -> Plugins:
    """Load plugins, naming any that were skipped."""
    with redirect_stdout(sys.stderr):
        plugins = load_plugins()
    for provider, reason in plugins.registry.broken.items():
        tell(f"Skipped the plugin {provider}: {reason}")
    return plugins
