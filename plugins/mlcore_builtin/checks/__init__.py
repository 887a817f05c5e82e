"""Notes on the mistakes that make a score meaningless, each with the override that fixes it."""

import mlcore
from mlcore_builtin.checks import baseline, columns, dependence, errors, giveaways, rows, ties


@mlcore.hookimpl
def register_checks(register: mlcore.Register) -> None:
    register(columns.dominant_column)
    register(giveaways.giveaway_columns)
    register(rows.duplicated_rows)
    register(rows.untrained_classes)
    register(dependence.dates_split_at_random)
    register(dependence.subjects_split_apart)
    register(ties.tied_votes)
    register(errors.dominant_errors)
    register(baseline.no_better_than_baseline)
