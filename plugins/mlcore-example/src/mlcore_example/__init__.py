"""What the plugin announces. Slow imports wait until a component is built."""

import mlcore
from mlcore_example.components import deskew, forward, svd_ridge, svmlight
from mlcore_example.diagnostics import median_error, score_by_split, sorted_target
from mlcore_example.journal import add_to_journal


@mlcore.hookimpl
def register_datasets(register: mlcore.Register) -> None:
    register(svmlight)


@mlcore.hookimpl
def register_features(register: mlcore.Register) -> None:
    register(deskew)


@mlcore.hookimpl
def register_models(register: mlcore.Register) -> None:
    register(svd_ridge)


@mlcore.hookimpl
def register_evaluators(register: mlcore.Register) -> None:
    register(forward)


@mlcore.hookimpl
def register_metrics(register: mlcore.Register) -> None:
    register(median_error)


@mlcore.hookimpl
def register_checks(register: mlcore.Register) -> None:
    register(sorted_target)


@mlcore.hookimpl
def report_sections(result: mlcore.Result) -> dict[str, list[mlcore.Plot]] | None:
    if result.evaluation["dependence"] != "time":
        return None
    return {"As the training rows grow": [score_by_split(result)]}


@mlcore.hookimpl
def run_finished(result: mlcore.Result) -> None:
    add_to_journal(result)
