"""Finds the values of a column that are groups of their own."""

import re

import numpy as np

from core.credit.model.inputs import Floats

FEWEST_IN_A_GROUP = 30
_MOST_CODES = 4
_GAP = 3
_LOOKS_LIKE_A_CODE = re.compile(r"-?9+[6-9]|-[1-9]")


def special_codes(values: Floats, *, has_role: bool) -> tuple[float, ...]:
    """A few negative whole numbers under a scale that starts at nought, as -1 and -9 are, and
    whole numbers far beyond all the rest, as 96 and -99999 are."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    codes: list[float] = []
    negative = distinct[distinct < 0]
    if len(negative) <= _MOST_CODES and len(distinct) - len(negative) >= 2:
        codes += [it for it in negative.tolist() if _LOOKS_LIKE_A_CODE.fullmatch(f"{it:.15g}")]
    for end in (slice(None), slice(None, None, -1)):
        ordered, held = distinct[end], counts[end]
        for size in range(1, min(_MOST_CODES, len(ordered) - 2)):
            tail, rest = ordered[:size], np.abs(ordered[size:][ordered[size:] > -99]).max(initial=1)
            named = all(_LOOKS_LIKE_A_CODE.fullmatch(f"{it:.15g}") for it in tail)
            heaped = not has_role and size == 1 and held[0] >= FEWEST_IN_A_GROUP
            if np.abs(tail).min() > max(_GAP * rest, 90) and (named or heaped):
                codes += tail.tolist()
    return tuple(sorted(set(codes)))
