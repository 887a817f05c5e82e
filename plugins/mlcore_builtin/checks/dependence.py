"""Rows that depend on each other, by time or by subject, under a split that ignores it."""

import re
from collections.abc import Iterator

import numpy as np

from mlcore import Dataset, Evaluation, shell_argument
from mlcore_builtin.groups import share_their_target

FEWEST_SUBJECTS = 10
_LARGEST_SHARE = 0.15

_SUBJECT = re.compile(
    r"(?i)(^|[\W_])(subj(ect)?|patient|participant|person|animal|mouse|speaker|student|customer"
    r"|user|household|family|site|clinic|hospital|school|batch)s?([\W_]?(name|no|number|code))?$"
)


def dates_split_at_random(data: Dataset, evaluation: Evaluation) -> Iterator[str]:
    """A column of dates, under a split that trains on the future."""
    if not data.schema.dates or evaluation.on_training_rows:
        return
    # The user has said which column is time, so any other holds dates such as birthdays.
    if (evaluation.inner or {}).get("time"):
        return
    name, split = data.schema.dates[0], evaluation.splits[-1]
    columns = (data.X[:, data.schema.columns.index(each)] for each in data.schema.dates)
    sees_later = ((days[split.train] > np.fmin.reduce(days[split.test])).any() for days in columns)
    if evaluation.is_leave_one_out or all(sees_later):
        yield (
            f"Column {name} holds dates, and the model is trained on rows that come after some "
            "test rows. If it is meant to predict later rows, the score is too high: "
            f"evaluator=rolling {shell_argument('time', name)} tests on later rows only."
        )


def subjects_split_apart(data: Dataset, evaluation: Evaluation) -> Iterator[str]:
    """A column that names a subject whose rows lie on both sides of the split."""
    if evaluation.dependence != "none" or evaluation.on_training_rows:
        return
    for position, name in enumerate(data.schema.columns):
        if _SUBJECT.search(name):
            values, codes = np.unique(data.X[:, position], return_inverse=True)
            # Years of school or a family's size have a usual value, which numbered subjects lack.
            is_lopsided = np.bincount(codes).max() > _LARGEST_SHARE * len(data)
            if is_lopsided and name not in data.schema.categories:
                continue
            if FEWEST_SUBJECTS <= len(values) <= len(data) / 2 and share_their_target(data, codes):
                yield (
                    f"Rows with the same {name} resemble each other, and lie on both sides of the "
                    f"split. {offer_groups(name)}"
                )


def offer_groups(name: str) -> str:
    return (
        f"If {name} names a subject, {shell_argument('groups', name)} tests on subjects that the "
        "model has not seen."
    )
