"""Cutting work into pieces."""

import math


def spans(length: int, most: int, shared_by: int = 1) -> list[slice]:
    """Cut a range into even slices of at most `most`, as many for each of `shared_by` threads."""
    count = min(length, shared_by * math.ceil(length / max(1, most) / shared_by))
    return [slice(length * i // count, length * (i + 1) // count) for i in range(count)]
