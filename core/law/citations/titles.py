"""The instruments that have a code: their titles, their kinds, and how each is cited."""

import re
from functools import cache
from typing import Any, Literal

from core.text.data_files import data_file

Unit = Literal["section", "article", "rule", "regulation", "paragraph"]
"""What an instrument calls its numbered provisions."""

_ABBREVIATIONS = {
    "section": "s.",
    "article": "Art.",
    "rule": "r.",
    "regulation": "reg.",
    "paragraph": "para",
}
_YEAR = re.compile(r",? \d{4}$")


def vocabulary() -> dict[str, Any]:
    return data_file(__file__, "vocabulary")


@cache
def titles() -> dict[str, str]:
    """Every title by its code, the most used first."""
    tables = data_file(__file__, "titles").values()
    return {code: title for table in tables for code, title in table.items()}


def act_codes() -> tuple[str, ...]:
    return tuple(titles())


def core_codes() -> tuple[str, ...]:
    """The Acts that lawyers cite by their codes."""
    return tuple(data_file(__file__, "titles")["core"])


def pack_of(code: str) -> str | None:
    """The public pack that brings an instrument, if one does."""
    tables = data_file(__file__, "titles")
    group = next((name for name, table in tables.items() if code in table), "unpacked")
    return {"core": "statutes", "unpacked": None}.get(group, group)


def act_name(code: str) -> str:
    """The official title. What is not one of `act_codes()` comes back as it is."""
    return titles().get(code, code)


def short_act_name(code: str) -> str:
    """The title, or the usual short form of one that is too long for a line."""
    return str(_usage(code).get("short", act_name(code)))


def enabling_act(code: str) -> str | None:
    """The Act under which rules or regulations were made."""
    under: str | None = _usage(code).get("under")
    return under


def unit_of(title: str) -> Unit:
    name = _YEAR.sub("", title).lower()
    if name == "constitution of india":
        return "article"
    if name.endswith((" act", " code")):
        return "section"
    if name.endswith(" rules"):
        return "rule"
    if name.endswith(" regulations"):
        return "regulation"
    return "paragraph" if re.search(r"\b(?:directions?|circular|guidelines)\b", name) else "section"


def label(act: str, section: str, unit: Unit | None = None) -> str:
    """A short citation: "NIA s. 138", "CPC Order 37 Rule 2", "CIRP Regulations reg. 12"."""
    if not section[:1].isdigit():
        return f"{label_name(act)} {section}"
    return f"{label_name(act)} {_ABBREVIATIONS[unit or unit_of(act_name(act))]} {section}"


def label_name(code: str) -> str:
    if code in core_codes() or code not in titles():
        return code
    if pack_of(code) == "acts":
        return short_act_name(code)  # its year may be all that tells it from another
    return str(_usage(code).get("label", _YEAR.sub("", act_name(code))))


def full_citation(title: str, section: str) -> str:
    """ "regulation 12 of the CIRP Regulations, 2016", "Order 37 Rule 2 of the Code of…"."""
    unit = unit_of(title)
    word = "Article" if unit == "article" else unit
    return (
        f"{word} {section} of the {title}" if section[:1].isdigit() else f"{section} of the {title}"
    )


def _usage(code: str) -> dict[str, Any]:
    entry: dict[str, Any] = vocabulary()["acts"].get(code, {})
    return entry
