"""Numbers as people and spreadsheets write them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Literal

Mark = Literal[".", ","]

LARGEST = 1e15
_PLAIN = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]+)?")
_CURRENCY = r"(?:us\$|[$₹€£]|rs\.?|inr|usd|eur|gbp|cad|aud|chf)"
_DRESSED = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?{_CURRENCY}? ?(?P<later_sign>-)?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?[.,]?)(?P<exponent>e[-+]?[0-9]{1,2})?"
    rf" ?(?P<size>k|mn|lakhs?|lacs?|cr|crores?)? ?(?:%|{_CURRENCY}|/-)?(?P<minus>-)?(?(open)\))"
)
_SIZES = {"k": 1e3, "mn": 1e6, "la": 1e5, "cr": 1e7}
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:(?:_[0-9]{3})+|(?:_[0-9]{2})+_[0-9]{3})")
_LOOKALIKES = str.maketrans("−–’٫", "--'.")


def read_number(text: str, decimal: str = ".") -> float | None:
    """None if it is not a number with that decimal mark. A percent sign does not divide."""
    if decimal == "." and _PLAIN.fullmatch(text):
        return float(text)
    if not (found := _parse(text)):
        return None
    whole, _, fraction = found["digits"].partition(decimal)
    whole = re.sub(r"[.,' ]", "_", whole)
    if ("_" in whole and not _GROUPED.fullmatch(whole)) or (fraction and not fraction.isdigit()):
        return None
    number = float(f"{whole or 0}.{fraction or 0}{found['exponent'] or ''}")
    number *= _SIZES.get((found["size"] or "")[:2], 1)
    negative = found["open"] or "-" in (found["sign"], found["later_sign"], found["minus"])
    return None if number > LARGEST else -number if negative else number


def marks_shown(cells: Iterable[str]) -> Counter[Mark | None]:
    """How many cells can be read with only one decimal mark. None counts those like "1,234"."""
    shown: Counter[Mark | None] = Counter()
    for cell in cells:
        if "." in cell or "," in cell:
            point, comma = read_number(cell, "."), read_number(cell, ",")
            if point != comma:
                shown["." if comma is None else "," if point is None else None] += 1
    return shown


def decimal_mark(cells: Iterable[str]) -> Mark | None:
    """The mark that most of the telling cells use. None if no cell tells."""
    shown = marks_shown(cells)
    return None if shown["."] == shown[","] else "." if shown["."] > shown[","] else ","


def _parse(text: str) -> re.Match[str] | None:
    if len(text) > 60:
        return None
    plain = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    return _DRESSED.fullmatch(" ".join(plain.lower().split()))
