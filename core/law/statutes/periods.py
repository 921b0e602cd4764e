"""The periods of time that a text sets: "thirty days", "fortyfive days", "12 (twelve) months"."""

import re
from dataclasses import dataclass
from typing import Literal

from core.value import Value

_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {
    **{
        word: n for n, word in enumerate(f"{_UNITS} sixteen seventeen eighteen nineteen".split(), 1)
    },
    **{word: 10 * n for n, word in enumerate(_TENS.split(), 2)},
    "hundred": 100,
}
_NUMBER_WORD = re.compile("|".join(sorted(_VALUES, key=len, reverse=True)), re.IGNORECASE)
_WORD = f"(?:{_NUMBER_WORD.pattern})"
_WORDS = rf"{_WORD}(?:(?:[ -]{{0,2}}|(?<=hundred) and ){_WORD}){{0,3}}"
_PERIOD = re.compile(
    rf"(?i)(?<![\w.-])(?P<number>\d{{1,3}}|{_WORDS})(?: ?\([\w -]{{1,25}}\))?[ -]"
    r"(?P<working>working |business )?(?:clear |calendar |consecutive )?"
    r"(?P<unit>hour|day|week|month|year)s?\b(?! of age| old)"
)
_OF_A_SENTENCE = re.compile(r"(?i)\b(?:imprisonment|age of)[^.;:]{0,130}$")


class StatutoryPeriod(Value):
    count: int
    unit: Literal["day", "month", "year"]

    def __str__(self) -> str:
        return f"{self.count} {self.unit}{'s' * (self.count != 1)}"


@dataclass(frozen=True)
class PeriodMention:
    span: tuple[int, int]
    period: StatutoryPeriod | None
    """None for hours and working days, which a count of days would misstate."""
    is_sentence: bool
    """A term of imprisonment, or an age."""


def periods_in(text: str) -> list[PeriodMention]:
    return [
        PeriodMention(
            found.span(),
            None if found["working"] else _period(found["number"], found["unit"].lower()),
            bool(_OF_A_SENTENCE.search(text, max(found.start() - 150, 0), found.start())),
        )
        for found in _PERIOD.finditer(text)
    ]


def time_limits_in(text: str) -> list[PeriodMention]:
    return [mention for mention in periods_in(text) if not mention.is_sentence]


def _period(number: str, unit: str) -> StatutoryPeriod | None:
    count = int(number) if number.isdecimal() else 0
    for word in _NUMBER_WORD.findall(number.lower()):
        count = max(count, 1) * 100 if word == "hundred" else count + _VALUES[word]
    if unit == "week":
        return StatutoryPeriod(count=7 * count, unit="day")
    return (
        None if unit == "hour" else StatutoryPeriod.model_validate({"count": count, "unit": unit})
    )
