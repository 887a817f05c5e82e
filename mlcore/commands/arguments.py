"""Read a subcommand's arguments by the signature of its `command` function.

Positional-only parameters take the plain words, and the others `key=value` or `--key value`.
`*overrides` takes any other `key=value` as typed.
"""

import importlib
import inspect
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from mlcore.components.declaration import REQUIRED, Component
from mlcore.config.overrides import Override
from mlcore.errors import InputError, suggest
from mlcore.parameters.spelling import spell
from mlcore.system.terminal import show, table

RunsDir = Annotated[Path, "where the runs are"]
Output = Annotated[Literal["text", "json"], "how to print"]
RUNS = Path("runs")


def load_subcommand(name: str) -> Component:
    module = importlib.import_module(f"mlcore.commands.{name.replace('-', '_')}")
    return Component("mlcore", name, module.command)


def run_subcommand(name: str, argv: Sequence[str]) -> int:
    command = load_subcommand(name)
    if {"-h", "--help"} & set(argv):
        show(_help(command))
        return 0
    words, options = _read(command, argv)
    try:
        positional = [a for a in command.arguments.values() if a.kind is not a.KEYWORD_ONLY]
        inspect.Signature(positional).bind(*words)
    except TypeError:
        raise InputError(f"Usage: {_usage(command)}") from None
    return int(command.call(command.check(options, path=""), *words))


def _read(command: Component, argv: Sequence[str]) -> tuple[list[str], dict[str, Any]]:
    words, options, remaining = [], {}, iter(argv)
    for argument in remaining:
        is_flag = argument.startswith("--")
        key, equals, text = argument.removeprefix("--").partition("=")
        key = key.replace("-", "_")
        if key in command.settings and (equals or is_flag):
            override = Override(key, text if equals else next(remaining, ""))
            (options[key],) = override.values(command.settings[key].annotation, sweeping=False)
        elif is_flag or (
            equals and "overrides" not in command.arguments and not os.path.exists(argument)
        ):
            hint = suggest(key, command.settings)
            raise InputError(f"mlcore {command.name} has no option {key}. {hint}")
        else:
            words.append(argument)
    return words, options


def _usage(command: Component) -> str:
    parts = ["mlcore", command.name]
    for name, argument in command.arguments.items():
        if argument.kind is argument.VAR_POSITIONAL:
            parts.append(f"[{name.upper()} ...]")
        elif argument.kind is argument.POSITIONAL_ONLY:
            parts.append(name.upper() if argument.default is REQUIRED else f"[{name.upper()}]")
    return " ".join([*parts, "[OPTION=VALUE ...]"] if command.settings else parts)


def _help(command: Component) -> str:
    rows = [
        (f"  {name}={spell(setting.default)}", setting.details.help)
        for name, setting in command.settings.items()
    ]
    options = f"\n\nOptions:\n{table(rows, left=2)}" if rows else ""
    return f"Usage: {_usage(command)}\n\n{inspect.getdoc(command.factory)}{options}"
