"""`mlcore.explore`, and what it returns."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Final

import numpy as np

from mlcore.components.declaration import Component
from mlcore.components.discovery import load_plugins
from mlcore.components.registry import Registry
from mlcore.config.from_python import python_arguments
from mlcore.config.overrides import Override
from mlcore.config.planning import plan, read_request
from mlcore.errors import InputError
from mlcore.exploration.explored_rows import ExploredRows
from mlcore.exploration.findings import Findings
from mlcore.exploration.options import Options
from mlcore.exploration.page import explore_page
from mlcore.pages.blocks import Page
from mlcore.pages.text import as_text
from mlcore.storage.files import replace_text
from mlcore.storage.formats import FORMAT_VERSION
from mlcore.storage.records import Config
from mlcore.storage.result import plain_json
from mlcore.system.terminal import printable

_OPTIONS = Component("explore", "explore", Options)
_OWN_PAGE = b'<meta name="generator" content="mlcore explore">'


@dataclass(frozen=True, eq=False, repr=False)
class Exploration(Findings):
    """A dataset described. It prints as tables; `to_dict` has every figure."""

    page: Page = field(kw_only=True)
    details: bool = field(kw_only=True)

    def to_dict(self) -> dict[str, Any]:
        figures = {item.name: getattr(self, item.name) for item in fields(Findings)}
        return {"format_version": FORMAT_VERSION, **figures}

    def to_json(self) -> str:
        return json.dumps(plain_json(self.to_dict()))

    def save(self, path: str | os.PathLike[str] = "explore.html") -> Path:
        """Write the HTML page. Only an earlier page of `explore` is ever replaced."""
        from mlcore.pages.rendering import as_html

        file = free_for_page(Path(path))
        file.parent.mkdir(parents=True, exist_ok=True)
        replace_text(file, as_html(self.page, "explore"))
        return file

    def __repr__(self) -> str:
        return printable(as_text(self.page, self.details))


def explore(*overrides: str, data: Any = None, **values: Any) -> Exploration:
    """Describe a dataset: `explore("dataset=digits", rows=[0, 1])`, or `explore(data=frame)`.

    Takes what `run` takes, and the options of `mlcore explore`. A page is written only with
    `page=`, or by `Exploration.save`.
    """
    registry = load_plugins().registry
    arguments = python_arguments(overrides, data, values, registry)
    given = [a if isinstance(a, Override) else Override.parse(a) for a in arguments]
    own = {
        override.key: override.values(setting.annotation, sweeping=False)[0]
        for override in given
        if (setting := _OPTIONS.settings.get(override.key))
    }
    options: Options = _OPTIONS.call(_OPTIONS.check(own, path=""))
    config, notes = plan_exploration([o for o in given if o.key not in own], registry)
    exploration = describe(config, notes, options, registry)
    if options.page:
        exploration.save(options.page)
    return exploration


def plan_exploration(
    overrides: Sequence[str | Override], registry: Registry
) -> tuple[Config, list[str]]:
    """The config, and a note if it is only the first of a preset's several."""
    first, *others = plan(read_request(overrides, registry))
    decisive: Final = ("dataset", "select", "features", "seed")
    if all(job.config[key] == first.config[key] for job in others for key in decisive):
        return first.config, []
    return first.config, ["This preset is a sweep; the data of its first job is shown."]


def describe(
    config: Config, notes: Sequence[str], options: Options, registry: Registry
) -> Exploration:
    view = ExploredRows.load(config, registry)
    # Constant and empty columns divide by zero; their figures are masked afterwards.
    with np.errstate(all="ignore"):
        findings = Findings.of(view, options)
        findings.notes.extend(notes)
        page = explore_page(findings, view, options)
        return Exploration(**vars(findings), page=page, details=options.details)


def free_for_page(path: Path) -> Path:
    """The absolute path, unless something of the user's is there."""
    path = path.expanduser().absolute()
    if path.is_file():
        with path.open("rb") as file:
            if _OWN_PAGE in file.read(512):
                return path
    if os.path.lexists(path):
        raise InputError(
            f"{path} exists and is no page of mlcore explore, so it is left alone. "
            "Name another file with page=."
        )
    return path
