"""The words that could complete a command line."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from mlcore.commands import COMMANDS
from mlcore.commands.arguments import RUNS, load_subcommand
from mlcore.commands.help import FLAGS
from mlcore.commands.loading import plugins_for_command
from mlcore.commands.options import Options
from mlcore.components.declaration import Setting
from mlcore.config.folders import GROUPS
from mlcore.config.settings import TOP_LEVEL
from mlcore.data.selection import SELECT
from mlcore.parameters.annotations import choices
from mlcore.parameters.parameter import KINDS
from mlcore.storage.store import RunStore

Keys = dict[str, list[str]]
"""The words that each key takes; none where it takes a number, a path or free text."""
# A file's name becomes an option, and a shell inserts a completion unquoted.
_PLAIN = re.compile(r"[\w.,=/+:-]+")


def complete(line: str) -> list[str]:
    """Whole words that start as the line's last one does; none leaves file names to the shell."""
    *before, current = re.split(r"\s+", line.lstrip())[1:] or [""]
    options = Options.read(before, plugins_for_command().registry)
    if before and before[0] in COMMANDS:
        keys, words = _for_subcommand(before, options)
    else:
        keys = _experiment_keys(options)
        flags = re.findall(r"--[\w-]+", " ".join(FLAGS))
        words = flags if current.startswith("-") else [] if before else [*COMMANDS]
    if before and before[-1].startswith("--") and before[-1][2:] in keys:
        found: Iterable[str] = keys[before[-1][2:]]
    elif "=" in current:
        found = _values(current, keys)
    else:
        found = [*words, *_key_words(current, keys)]
    return sorted({word for word in found if word.startswith(current) and _PLAIN.fullmatch(word)})


def _values(current: str, keys: Keys) -> Iterator[str]:
    """The last of a sweep's comma-separated values is the one being typed."""
    key, _, text = current.partition("=")
    *earlier, _ = text.split(",")
    for value in keys.get(key, ()):
        if value not in earlier:
            yield f"{key}={','.join([*earlier, value])}"


def _key_words(current: str, keys: Keys) -> Iterator[str]:
    """Full paths appear only once their section is typed, or every parameter would show twice."""
    for key in keys:
        if "." in current or "." not in key:
            yield f"{key}="
        elif key.startswith("tune."):
            yield "tune."


def _experiment_keys(options: Options) -> Keys:
    keys = {group: list(options.summaries(group)) for group in GROUPS}
    for component in [*(choice.component for choice in options.chosen()), SELECT]:
        own = _keys_of(component.settings)
        keys = own | {f"{component.kind}.{key}": words for key, words in own.items()} | keys
        if component.kind in ("features", "model"):
            keys |= {f"tune.{key}": [] for key in own}
    keys["tune.evaluator"] = [c.name for c in options.registry.components("evaluator")]
    metrics = [metric.name for metric in options.registry.components("metric")]
    return keys | _keys_of(TOP_LEVEL.settings) | {"rank_by": ["auto", *metrics]}


def _for_subcommand(before: list[str], options: Options) -> tuple[Keys, list[str]]:
    command = load_subcommand(before[0])
    keys = _keys_of(command.settings)
    words = [f"--{key}" for key in keys]
    if "overrides" in command.arguments:
        keys, words = _experiment_keys(options) | keys, []
    if "id" in command.arguments:
        store = RunStore(Path(options.typed.get("runs_dir", RUNS)))
        words += [*store.ids(), *store.names()]
    elif command.name == "plugins":
        words += [c.name for kind in KINDS for c in options.registry.components(kind)]
    elif command.name == "completion":
        return {}, ["bash", "fish", "zsh"]
    return keys, words


def _keys_of(settings: Mapping[str, Setting]) -> Keys:
    return {name: choices(setting.annotation) for name, setting in settings.items()}
