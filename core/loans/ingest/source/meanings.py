"""What one cell means as a status, an asset class, a flag, a stage or a bucket."""

import re

from core.loans.ingest.source.words import fold, synonyms

NEVER_LENT = "never lent"
_AFTER_A_REMARK = re.compile(r".*\bstatus\s*[:=-]\s*", re.IGNORECASE)
_LEADING_CODE = re.compile(r"^\d{1,2}\s*[-.:)]\s*(?=[A-Za-z]{3})|^[A-Za-z][.)]\s*(?=\w)")
_OVERDUE = re.compile(
    r"(?:late|past due|overdue|delinquent|dpd)[ (<>]*\d.*|[\d+ -]+dpd", re.IGNORECASE
)
_ENDS = {"Fully Paid": "Fully Paid", "Current": "Fully Paid", "Charged Off": "Charged Off"}
"""What a second word makes of a closed loan. A regular closure is a repayment."""
_ROMAN = {"i": 1, "ii": 2, "iii": 3}


def bare_status(cell: str) -> str:
    """Without a remark before it, and a code without its decimals."""
    if number := re.fullmatch(r"(-?[0-9]*)[.,]0+", cell):
        return number[1] or "0"
    return _AFTER_A_REMARK.sub("", cell) or cell


def status_meaning(cell: str) -> str | None:
    text = _LEADING_CODE.sub("", bare_status(cell))
    if known := synonyms("status").get(fold(text)) or synonyms("not_a_loan").get(fold(text)):
        return known
    if _OVERDUE.fullmatch(text):
        return text  # it keeps its own name, so that a setting can count some as defaults
    if (classed := class_meaning(text)) == "written off":
        return "Charged Off"
    if len(text) > 2 and classed == "npa":
        return "Default"
    head, *rest = map(fold, re.split(r"\s*[-–:(/_]\s*", text, maxsplit=1))
    if rest and head in synonyms("ended"):  # as in "Closed - Matured"
        return synonyms("ended").get(rest[0]) or _ENDS.get(synonyms("status").get(rest[0], ""))
    return "Current" if rest and head in synonyms("open") else None


def class_meaning(value: str) -> str | None:
    """Standard, NPA, written off or closed, for "SMA 2", "D1", "Doubtful-II" or "NPA - Loss"."""
    text = _LEADING_CODE.sub("", value)
    bare = re.sub(r"\(.*\)|\d+|(?<![A-Za-z])(?:I{1,3}|IV)\b", "", text).strip()
    known = synonyms("asset_class")
    parts = [known.get(fold(part)) for part in re.split(r"\s*[-:/]\s*", bare)]
    if "written off" in parts:
        return "written off"
    return known.get(fold(bare)) or parts[0] or known.get(fold(bare.partition(" ")[0]))


def flag_meaning(cell: str, role: str = "") -> str | None:
    """ "yes" or "no". Under some roles a flag is written in words of its own, as "Unsecured" is."""
    key = fold(bare_status(cell)) if not cell.startswith("-") else ""
    own = synonyms(f"flag_{role}") if role in ("secured", "restructured", "write_off_flag") else {}
    return synonyms("flag").get(key) or own.get(key)


def stage_number(cell: str) -> int | None:
    found = re.fullmatch(r"(?:stage|stg|s)?([123]|i{1,3})[ab]?", fold(bare_status(cell)))
    return (_ROMAN.get(found[1]) or int(found[1])) if found else None


def bucket_start(cell: str) -> int | None:
    """The fewest days past due in a bucket: 31 for "31-60", "30-60" and "30+"."""
    text = re.sub(r"^(?:[a-z]|0?\d)[.)]\s*|^b\d\s*[-:( ]\s*", "", cell.lower())
    if (class_meaning(text) == "standard" and "sma" not in text) or re.fullmatch(
        r"0+( ?dpd| days)?", text
    ):
        return 0
    found = re.search(
        r"(\d+) ?(?:-|–|to) ?\d+|(\d+) ?(?:\+|and above|& above)|(?:>|above|over) ?(\d+)", text
    )
    if not found:
        return None
    days = int(found[1] or found[2] or found[3])
    return days + 1 if days and (days % 30 == 0 or days == 365) else days
