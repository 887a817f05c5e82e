"""A check's note that also tells a program which columns it is about."""

from collections.abc import Iterable
from typing import Self


class GiveawayNote(str):
    """A note on `columns` that give the target away, so that `explore` does not rank them first."""

    columns: tuple[str, ...]

    def __new__(cls, text: str, columns: Iterable[str] = ()) -> Self:
        note = super().__new__(cls, text)
        note.columns = tuple(columns)
        return note
