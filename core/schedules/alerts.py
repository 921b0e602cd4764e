"""Reading "tell me when …"."""

import re
from dataclasses import dataclass
from typing import Literal

from core.answer import Answer
from core.errors import InputError
from core.loans.engine.results import CohortData
from core.query import CohortQuery
from core.schedules.schedule import Plan
from core.text.amounts import AMOUNT_PATTERN, parse_amount

_LONGEST = 400
_OPENING = re.compile(
    r"(?:(?:please|kindly|can you|could you)\s+)*"
    r"(?:(?P<tell>tell (?:me|us))|(?P<alert>alert|notify|warn|ping|inform)(?: me| us)?"
    r"|let (?:me|us) know)"
    r"\s+(?:(?P<when>when(?:ever)?|once|as soon as|if)|about|of|on|to)\s+(?P<rest>.+)",
    re.IGNORECASE,
)
_CROSSING = re.compile(
    r"(?P<subject>.+?) "
    r"(?:(?P<is>is|are) |(?P<moves>go|rise|climb|get|move|fall|drop|dip|slip|cross)e?s? )?"
    r"(?:(?P<up>above|over|past|(?:more|higher|greater) than|>|(?P<tops>exceeds?|crosses|passes))"
    r"|(?P<reaches>reaches|hits|touches|>=)"
    r"|(?:below|under|(?:less|lower) than|<)) ?"
    rf"(?P<amount>-?{AMOUNT_PATTERN})"
    r"(?: loans)?(?P<tail> (?:in|for|among|on|by) .+)?",
    re.IGNORECASE,
)
_NEW_CASES = re.compile(
    r"(?:there (?:is|are) |we (?:get|have) )?(?:an? |any )?new (?:cases?|judge?ments?|rulings?) "
    r"(?P<topic>.+?)(?: (?:(?:is|are|gets?) (?:added|loaded)|appears?|arrives?|comes? in))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class AlertWish:
    trigger: Literal["above", "below", "new_cases", "drift"]
    question: str
    """What to ask at each check."""
    amount: str = ""
    number: float = 0.0
    percent: bool = False
    inclusive: bool = False


def read_alert(text: str) -> AlertWish | None:
    """None for ordinary questions that open alike, such as when a debt becomes time-barred."""
    if len(text) > _LONGEST or not (said := _OPENING.fullmatch(" ".join(text.split()))):
        return None
    rest = re.sub(r"(?i)(?:,? please)?[.!? ]*$", "", said["rest"], count=1)
    if said["tell"] and not said["when"]:
        return None
    asks_now = bool(said["tell"]) and said["when"].lower() == "if"
    if new := _NEW_CASES.fullmatch(rest):
        return AlertWish("new_cases", f"cases {new['topic']}")
    if re.search(r"(?i)\bdrift(s|ed|ing)?\b", rest):
        return None if asks_now and "drifts" not in rest else AlertWish("drift", "model drift")
    crossing = _CROSSING.fullmatch(rest)
    if not crossing or (asks_now and crossing["is"]):
        return None
    has_verb = any(crossing[verb] for verb in ("is", "moves", "tops", "reaches"))
    if not has_verb and not said["alert"]:
        return None  # "tell me when the tribunal hears a debt above 20 lakh"
    if not (amount := parse_amount(crossing["amount"])):
        return None
    return AlertWish(
        trigger="above" if crossing["up"] or crossing["reaches"] else "below",
        question=crossing["subject"] + (crossing["tail"] or ""),
        amount=crossing["amount"].strip(),
        number=amount.value,
        percent=amount.percent,
        inclusive=bool(crossing["reaches"]),
    )


def threshold_plan(wish: AlertWish, answer: Answer) -> Plan:
    """`answer` is the question's present one, which shows what its figure is measured in."""
    query, data = answer.query, answer.data
    assert isinstance(query, CohortQuery) and isinstance(data, CohortData)
    if query.listing or not (query.measures or query.analysis in ("roll", "ecl", "curve")):
        raise InputError("Which figure shall I watch? Name it, as in “default rate above 18%”.")
    if not data.measures:
        raise InputError(answer.summary)
    measure = data.measures[0]
    unit, amount, threshold = measure.unit, wish.amount, wish.number
    if unit in ("text", "date"):
        raise InputError(f"The {measure.label} is not a number.")
    if wish.percent and unit not in ("fraction", "percent"):
        raise InputError(f"The {measure.label} is not a percentage.")
    if unit in ("fraction", "percent"):
        percent = threshold if wish.percent or abs(threshold) >= 1 else 100 * threshold
        amount, threshold = f"{percent:g}%", percent / 100 if unit == "fraction" else percent
    verb = "reaches" if wish.inclusive else f"goes {wish.trigger}"
    return Plan(
        query=query,
        trigger=wish.trigger,
        threshold=threshold,
        inclusive=wish.inclusive,
        label=f"“{answer.read_as}” {verb} {amount}",
    )
