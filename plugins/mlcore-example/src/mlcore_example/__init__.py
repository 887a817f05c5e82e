"""What the plugin announces. Slow imports wait until a component is built."""

import mlcore
from mlcore_example.components import deskew, forward, ridge, svmlight
from mlcore_example.journal import add_to_journal


@mlcore.hookimpl
def register_datasets(register: mlcore.Register) -> None:
    register(svmlight)


@mlcore.hookimpl
def register_features(register: mlcore.Register) -> None:
    register(deskew)


@mlcore.hookimpl
def register_models(register: mlcore.Register) -> None:
    register(ridge)


@mlcore.hookimpl
def register_evaluators(register: mlcore.Register) -> None:
    register(forward)


@mlcore.hookimpl
def run_finished(result: mlcore.Result) -> None:
    add_to_journal(result)
