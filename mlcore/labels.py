"""Class labels: their text, their order and their integer codes."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def as_number(text: str) -> float | None:
    """The finite number that a text spells, or None."""
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) and "_" not in text else None


def label_text(value: object) -> str:
    """A label as a user would type it: 3.0 is "3", and text is left as spelled."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def sort_labels(labels: Iterable[str]) -> tuple[str, ...]:
    """Distinct labels in order: as numbers when all are numbers, else as text."""
    ordered = sorted(set(labels))
    if all(as_number(label) is not None for label in ordered):
        ordered.sort(key=float)
    return tuple(ordered)


def encode_labels(values: NDArray[Any]) -> tuple[NDArray[np.intp], tuple[str, ...]]:
    """Return each value's position among the sorted labels, and those labels."""
    if values.dtype == object:
        cells = values.tolist()
        if set(map(type, cells)) != {str}:
            cells = list(map(label_text, cells))
        places = {text: place for place, text in enumerate(dict.fromkeys(cells))}
        texts, inverse = list(places), np.fromiter(map(places.get, cells), np.intp, len(cells))
    else:
        distinct, inverse = np.unique(values, return_inverse=True)
        texts = [label_text(value) for value in distinct]
    classes = sort_labels(texts)
    code = {label: position for position, label in enumerate(classes)}
    return np.array([code[text] for text in texts], dtype=np.intp)[inverse], classes


def positive_label(classes: Sequence[str], sizes: Sequence[int]) -> str | None:
    """Of two classes, the one that spells yes, else the rarer; of equal ones, the second."""
    if len(classes) != 2:
        return None
    says_yes = [label for label in classes if label.casefold() in ("1", "1.0", "yes", "true")]
    if len(says_yes) == 1:
        return says_yes[0]
    return classes[0] if sizes[0] < sizes[1] else classes[1]
