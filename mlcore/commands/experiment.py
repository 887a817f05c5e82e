"""`mlcore [-m] key=value ...`: one experiment, or a sweep."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from mlcore.errors import InputError
from mlcore.system.terminal import show
from mlcore.tracking.sharing import start_early

if TYPE_CHECKING:
    from mlcore.config.planning import Job


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. Values are written key=value; see mlcore --help.")


def _read_flags(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("overrides", nargs="*")
    parser.add_argument("-m", "--multirun", action="store_true")
    parser.add_argument("-c", "--cfg", choices=["job"])
    parser.add_argument("-cd", "--config-dir", type=Path, action="append", default=[])
    parser.add_argument("--version", action="store_true")
    return parser.parse_intermixed_args(argv)


def run_experiment(argv: Sequence[str]) -> int:
    flags = _read_flags(argv)
    if flags.version:
        from importlib.metadata import version

        show(f"mlcore {version('mlcore-experiments')}")
        return 0
    # A guess, since the config is not known yet.
    if "tracking=none" not in flags.overrides and not flags.cfg:
        start_early()

    from mlcore.commands.loading import plugins_for_command
    from mlcore.config.planning import plan, read_request

    plugins = plugins_for_command()
    request = read_request(flags.overrides, plugins.registry, flags.multirun, flags.config_dir)
    jobs = plan(request)
    if flags.cfg:
        _show_configs(jobs)
        return 0

    from mlcore.commands.jobs import run_and_show

    return run_and_show(request, jobs, plugins)


def _show_configs(jobs: Sequence[Job]) -> None:
    import yaml

    configs = [job.config for job in jobs]
    show(yaml.safe_dump_all(configs, sort_keys=False, allow_unicode=True).rstrip())
