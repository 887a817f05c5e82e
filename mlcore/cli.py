"""The entry point: pick the command, and turn its outcome into an exit status.

Imports wait until they are needed, because start-up is most of a small experiment's time.
"""

import errno
import gc
import io
import os
import sys
from collections.abc import Sequence

from mlcore.commands import COMMANDS
from mlcore.errors import InputError, suggest
from mlcore.system.interrupts import INTERRUPTED, exit_if_interrupt_is_ignored
from mlcore.system.startup import collect_garbage_rarely
from mlcore.system.terminal import tell

_WHOLE_CONFIG = "To run a config file, write experiment=FILE.yaml"
_HYDRA_FLAGS = {
    ("--config-name", "-cn"): _WHOLE_CONFIG,
    ("--config-path", "-cp"): f"{_WHOLE_CONFIG}; --config-dir adds a folder of options",
    ("--info", "-i"): "--cfg job prints the config, and mlcore plugins lists the options",
    ("--resolve", "--package", "-p"): "--cfg job alone prints the whole config, resolved",
    ("--shell-completion", "-sc"): "See mlcore completion --help",
    ("--hydra-help",): "See mlcore --help",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status: 0 done, 1 a run failed, 2 wrong configuration or input, 130 interrupted."""
    collect_garbage_rarely()
    exit_if_interrupt_is_ignored()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # As on standard error, a label that the terminal cannot show is spelled out.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        print(end="", flush=True)
        return status
    except InputError as error:
        tell(f"Error: {error}")
        return 2
    except KeyboardInterrupt:
        tell("Interrupted. Finished runs are stored; add resume=true to do only the rest.")
        return INTERRUPTED
    except OSError as error:
        if _is_closed_pipe(error):
            # The reader, such as `head`, has seen enough; Python would complain again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141
        tell(f"Error: {error}. Runs that had finished are stored.")
        return 1
    finally:
        # Spares the collection at exit.
        gc.freeze()


def _is_closed_pipe(error: OSError) -> bool:
    # Windows reports it as an invalid argument, as it does a file name that it refuses.
    on_windows = os.name == "nt" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or on_windows


def _dispatch(argv: list[str]) -> int:
    word = argv[0] if argv else ""
    if word in COMMANDS:
        from mlcore.commands.arguments import run_subcommand

        return run_subcommand(word, argv[1:])
    if word == "help" or {"-h", "--help"} & set(argv):
        from mlcore.commands.help import show_help

        return show_help(COMMANDS, [a for a in argv if a not in ("help", "-h", "--help")])
    if word.replace("-", "").isalpha() and not word.startswith("-") and argv[1:2] != ["="]:
        raise InputError(f"{word!r} is neither key=value nor a command. {suggest(word, COMMANDS)}")
    for flags, ours in _HYDRA_FLAGS.items():
        for flag in {argument.partition("=")[0] for argument in argv} & {*flags}:
            raise InputError(f"mlcore does not take Hydra's {flag}. {ours}.")
    from mlcore.commands.experiment import run_experiment

    return run_experiment(argv)
