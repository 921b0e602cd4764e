"""When a schedule runs: read from words, put back into words, and turned into the next moment."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from core.errors import InputError
from core.value import Value

DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_NAMED_HOURS = {"morning": 9, "noon": 12, "afternoon": 14, "evening": 18, "midnight": 0}
EXAMPLE = "every monday 9am default rate by grade"

_DAY = r"(?:mon|tue(?:s)?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?s?\b"
_DAY_LIST = rf"{_DAY}(?:\s*(?:,\s*and|,|and|&|/|to|-)\s*{_DAY})*"
_NTH = r"(?:\d{1,2}(?:st|nd|rd|th)|first|last)(?:\s+day)?"
_PERIOD = re.compile(
    rf"""\b(?:
        every\s+(?:(?P<count>\d{{1,4}})\s*)?(?P<unit>min(?:ute)?|h(?:ou)?r)s? | (?P<hourly>hourly)
      | (?:on\s+|every\s+)?(?:the\s+)?(?P<nth_of>{_NTH})\s+of\s+(?:every|each|the)\s+month
      | (?P<month>(?:every|each)\s+month|monthly)(?:\s+on\s+(?:the\s+)?(?P<nth>{_NTH}))?
      | (?:every|each|on|(?:every\s+week|weekly)(?:\s+on)?)\s+(?P<days>{_DAY_LIST})
      | ^(?P<bare_days>{_DAY_LIST})
      | (?P<weekdays>(?:every\s+|each\s+|on\s+)?(?:week|working\s+|business\s+)days?)
      | (?P<week>(?:every|each)\s+week|weekly)
      | (?:every\s*|each\s+)day | daily | every(?=\s+(?:morning|afternoon|evening))
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_CLOCK = (
    r"(?:(?P<named>morning|afternoon|evening|noon|midnight)s?\b\s*)?"
    r"(?:(?P<at>at\s+|@\s*)?(?P<hour>\d{1,2})(?:[:.](?P<minute>\d\d))?"
    r"(?:\s*(?P<half>[ap])\.?m\b\.?|\b(?(at)|(?(minute)|(?!)))))?"
)
_CLOCK_AFTER = re.compile(rf"[\s,]*(?:at\s+(?=noon|midnight))?{_CLOCK}", re.IGNORECASE)
_STRAY_CLOCK = re.compile(
    r"(?:\bat\s+)?\b\d{1,2}(?:[:.]\d\d)?\s*[ap]m\b|\bat\s+\d{1,2}:\d\d\b", re.I
)
_ZONE = re.compile(r"[\s,]*\(?(IST|UTC|GMT|[ECMP][SD]T|[A-Z][a-z]+/[A-Z][A-Za-z_]+)\b\)?")
_ZONES = {"IST": "Asia/Kolkata", "GMT": "UTC"} | {
    f"{letter}{season}T": f"America/{city}"
    for letter, city in zip("ECMP", ("New_York", "Chicago", "Denver", "Los_Angeles"), strict=True)
    for season in "SD"
}


class Timing(Value):
    """Either an interval, or a time of day on some days. No days means every day."""

    seconds: int | None = None
    weekdays: tuple[str, ...] = ()
    day_of_month: int | None = None
    """From 1 to 28, or -1 for the last."""
    hour: int = 9
    minute: int = 0
    zone: str = "UTC"

    def next_after(self, moment: datetime) -> datetime:
        if self.seconds:
            return moment + timedelta(seconds=self.seconds)
        from apscheduler.triggers.cron import CronTrigger

        zone = ZoneInfo(self.zone)
        trigger = CronTrigger(
            # By name, because APScheduler numbers the week from Monday and cron from Sunday.
            day_of_week=",".join(self.weekdays) or None,
            day="last" if self.day_of_month == -1 else self.day_of_month,
            hour=self.hour,
            minute=self.minute,
            timezone=zone,
        )
        due: datetime = trigger.get_next_fire_time(None, moment + timedelta(seconds=1))
        # When clocks go back an hour comes twice, and only the first of the two counts.
        repeated = due.astimezone(UTC).astimezone(zone).fold
        return self.next_after(due.astimezone(UTC)) if repeated else due.astimezone(UTC)

    def __str__(self) -> str:
        if self.seconds:
            units = (("hour", 3600), ("minute", 60), ("second", 1))
            unit, count = next((u, self.seconds // n) for u, n in units if self.seconds % n == 0)
            return f"every {unit}" if count == 1 else f"every {count} {unit}s"
        if self.day_of_month:
            day = "the last day" if self.day_of_month == -1 else f"day {self.day_of_month}"
            days = f"on {day} of each month"
        elif self.weekdays == DAYS[:5]:
            days = "every weekday"
        else:
            days = f"every {', '.join(_DAY_NAMES[DAYS.index(d)] for d in self.weekdays) or 'day'}"
        return f"{days} at {self.hour:02}:{self.minute:02} ({self.zone})"


def split_timing(text: str, zone: str) -> tuple[Timing, str]:
    """The timing in some text, and the question that is left."""
    text = " ".join(text.split())
    if odd := re.search(
        r"(?i)\bevery (other|second|\d+ (day|week|month|sec))\w*|fortnight\w*", text
    ):
        raise InputError(
            f"I can't schedule “{odd[0]}”. I can do every few minutes or hours, daily, "
            "on chosen weekdays, or monthly."
        )
    # "monthly" may also be a word of the question, so a period that names a day or time wins.
    period = min(_PERIOD.finditer(text), key=lambda m: _vagueness(m, text), default=None)
    if period is None:
        raise InputError(f"I found no time in that. Try “{EXAMPLE}”.")
    before, after = text[: period.start()], text[period.end() :]
    if period["unit"] or period["hourly"]:
        minutes = int(period["count"] or 1) * (1 if (period["unit"] or "h")[0] in "mM" else 60)
        if not minutes:
            raise InputError("The shortest interval is one minute.")
        return Timing(seconds=60 * minutes, zone=zone), _rest(before, after)
    clock = _CLOCK_AFTER.match(after)
    assert clock is not None  # every part of the pattern is optional
    after = after[clock.end() :]
    if named_zone := _ZONE.match(after):
        zone, after = _checked_zone(named_zone[1]), after[named_zone.end() :]
    rest = _rest(before, after)
    if not clock["hour"] and (stray := _STRAY_CLOCK.search(rest)):
        clock = _CLOCK_AFTER.match(stray[0]) or clock
        rest = _rest(rest[: stray.start()], rest[stray.end() :])
    hour, minute = _time_of_day(clock)
    days = _weekdays(period)
    day = _day_of_month(period)
    return Timing(weekdays=days, day_of_month=day, hour=hour, minute=minute, zone=zone), rest


def _vagueness(period: re.Match[str], text: str) -> bool:
    clock = _CLOCK_AFTER.match(text, period.end())
    return period[0].lower().endswith("ly") and not (clock and clock["hour"])


def _rest(before: str, after: str) -> str:
    rest = " ".join(f"{before} {after}".split()).strip(" ,:;-–—")
    return re.sub(r"(?i)^(?:post|send)(?: me| us)? ", "", rest)


def _checked_zone(name: str) -> str:
    try:
        return ZoneInfo(_ZONES.get(name, name)).key
    except KeyError:
        raise InputError(f"I don't know the time zone {name}.") from None


def _time_of_day(clock: re.Match[str]) -> tuple[int, int]:
    named = _NAMED_HOURS.get((clock["named"] or "").lower(), 9)
    if not clock["hour"]:
        return named, 0
    hour, minute = int(clock["hour"]), int(clock["minute"] or 0)
    half = (clock["half"] or ("p" if named >= 12 and hour <= 12 else "")).lower()
    if minute > 59 or not (1 <= hour <= 12 if half else hour <= 23):
        raise InputError(f"“{clock[0].strip(' ,')}” is not a time of day.")
    return (hour % 12 + 12 * (half == "p") if half else hour), minute


def _weekdays(period: re.Match[str]) -> tuple[str, ...]:
    if period["weekdays"]:
        return DAYS[:5]
    if period["week"]:
        return DAYS[:1]
    chosen: list[int] = []
    listed = (period["days"] or period["bare_days"] or "").lower()
    for through, name in re.findall(rf"(to|-)?\s*({_DAY})", listed):
        day = DAYS.index(name[:3])
        chosen += [(day - back) % 7 for back in range((day - chosen[-1]) % 7)] if through else [day]
    return tuple(DAYS[day] for day in sorted(set(chosen)))


def _day_of_month(period: re.Match[str]) -> int | None:
    if not (period["month"] or period["nth_of"]):
        return None
    nth = (period["nth"] or period["nth_of"] or "first").lower().split()[0]
    day = {"first": 1, "last": -1}.get(nth) or int(nth[:-2])
    if not (day == -1 or 1 <= day <= 28):
        raise InputError("Choose a day from the 1st to the 28th, or “the last day”.")
    return day
