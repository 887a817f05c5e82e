"""`mlcore --help`, written from the declarations without importing anything slow."""

from collections.abc import Iterator, Mapping, Sequence

from mlcore.commands.loading import plugins_for_command
from mlcore.commands.options import Options
from mlcore.config.folders import GROUPS, option_file
from mlcore.config.settings import TOP_LEVEL
from mlcore.data.selection import SELECT
from mlcore.system.terminal import show
from mlcore.views.declarations import columns, parameter_rows

FLAGS = {
    "-m, --multirun": "sweep over every combination of values: k=1,3,5 or 'k=range(1,20)'",
    "-c, --cfg job": "print each job's full config and run nothing",
    "-cd, --config-dir DIR": "look for YAML options there too, as in ./conf",
    "-h, --help": "this page, with the parameters of any components named beside it",
    "--version": "print the version",
}
_USAGE = """\
Tracked classical machine-learning experiments from one line.

Usage: mlcore [-m] [KEY=VALUE ...]
       mlcore COMMAND [--help]"""
_EXAMPLES = {
    "mlcore model=knn k=4": "one experiment",
    "mlcore -m model=knn,svm k=1,3,5": "a sweep, with the best compared to the rest",
    "mlcore dataset=table path=my.csv": "your own data; the last column is the target",
    "mlcore experiment=leaderboard": "which family of models suits the data?",
    "mlcore experiment=study.yaml": "an experiment from a file, or from a run's config.yaml",
    "mlcore evaluator=kfold 'tune.k=[1,3,5]'": "choose k inside each fold",
    "mlcore model=svm --help": "the parameters of another component",
}
_TUNE = [
    ("tune.KEY=LIST", "choose a feature or model parameter inside each split: 'tune.k=[1,3,5]'"),
    ("tune.evaluator=NAME", "the inner evaluator that chooses"),
]


def show_help(commands: Mapping[str, str], arguments: Sequence[str]) -> int:
    options = Options.read(arguments, plugins_for_command().registry)
    for group in GROUPS:
        known = list(options.summaries(group))
        for name in options.typed[group].split(",") if group in options.typed else ():
            if name not in known and not option_file(group, name, options.folders):
                raise options.registry.unknown(group, name, known)
    sections = [
        ("Examples", [*_EXAMPLES.items()]),
        ("Commands", [*commands.items()]),
        *_groups(options),
        ("select: narrow any dataset, in this order", parameter_rows(SELECT)),
        ("Top-level keys", [*parameter_rows(TOP_LEVEL), *_TUNE]),
        ("rank_by=NAME", [(c.name, c.summary) for c in options.registry.components("metric")]),
        ("Flags", [*FLAGS.items()]),
    ]
    blocks = [f"{title}\n{columns(rows)}" for title, rows in sections if rows]
    show("\n\n".join([_USAGE, *blocks]))
    return 0


def _groups(options: Options) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Each group's options, with the chosen ones marked and their parameters beneath."""
    chosen = {(choice.component.kind, choice.option): choice for choice in options.chosen()}
    for group in GROUPS:
        rows = []
        for name, summary in options.summaries(group).items():
            choice = chosen.get((group, name))
            rows.append((f"{name} (chosen)" if choice else name, summary))
            if choice:
                parameters = parameter_rows(choice.component, choice.values)
                rows += [(f"  {key}", text) for key, text in parameters]
        yield f"{group}=NAME", rows
