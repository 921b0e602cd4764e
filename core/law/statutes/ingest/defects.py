"""What is wrong with a copy of an Act: gaps, empty sections, doubled text, lost numbering."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from core.law.citations import act_name, core_codes, section_order
from core.law.statutes.ingest.naming import short_title
from core.law.statutes.provision import Provision

NEIGHBOURS = 3
LONGEST_SERIES = 200
SHORTEST_DOUBLE = 80
EMPTY = "it has no text"
_NUMBERED = re.compile(r"(?P<series>Article |Order \w+ Rule )?(?P<number>[0-9]{1,4})[A-Z]*")
_REPEAL_NOTE = re.compile(
    r"(?:\[?[^\n]{0,300}?[.\]][ —]{0,3})?\[?(?:Rep\b|Repealed|[Oo]mitted|Ceased to have effect)"
    r"(?:[.,\]]{0,2} ?(?:by|ibid|vide|w\.e\.f|s\.)|[.\]]{0,3}$)"
)


def is_repealed(title: str, text: str) -> bool:
    titled = title.lower().strip("[]. ") in ("repealed", "omitted", "deleted")
    return len(text) < 900 and (titled or bool(_REPEAL_NOTE.match(text)))


def lost_its_numbering(provisions: Sequence[Provision]) -> bool:
    """Texts that speak of "sub-section (1)" but have none were cut down by whoever copied them."""
    speaking = [p for p in provisions if re.search(r"[Ss]ub-? ?section \(1\)(?! of)", p.text)]
    numbered = [p for p in speaking if re.search(r"(?m)^\(?[12][).]|[.—;:] ?\([12]\)", p.text)]
    return len(speaking) >= 4 and len(numbered) * 2 < len(speaking)


def gaps(provisions: Sequence[Provision], listed: Sequence[str] = ()) -> tuple[str, ...]:
    """Numbers that are skipped, or are in the table of contents alone."""
    present = {provision.section for provision in provisions}
    present |= {section.partition(".")[0] for section in present}  # 4 may be only 4.1 and 4.2
    highest: dict[str, int] = {}
    for numbered in filter(None, map(_NUMBERED.fullmatch, present)):
        series = numbered["series"] or ""
        highest[series] = max(highest.get(series, 0), int(numbered["number"]))
    expected = set(listed)
    for series, last in highest.items():
        # One stray number among a Schedule's entries must not invent thousands of gaps.
        last = min(last, LONGEST_SERIES) if series else last
        expected |= {f"{series}{number}" for number in range(1, last + 1)}
    return tuple(sorted(expected - present, key=section_order))


def broken_numbering(
    provisions: Sequence[Provision], repeated: Sequence[str], listed: Sequence[str]
) -> str | None:
    """The sign, if there is one, that what was read as provisions is something else."""
    present = {provision.section for provision in provisions}
    numbers = [int(number) for number in present if number.isdecimal()]
    years = [number for number in numbers if 1800 <= number < 2100]
    if years and len(numbers) < 1000:
        return f"it jumps to {min(years)}, which looks like a year"
    if len(repeated) >= 3 and len(repeated) * 4 > len(present):
        return f"{len(repeated):,} provisions have a number that an earlier one has"
    absent = set(listed) - present
    if len(absent) >= 5 and len(absent) * 2 > len(set(listed)):
        return (
            f"{len(absent):,} of the {len(set(listed)):,} provisions in its contents were not found"
        )
    return None


def in_ranges(numbers: Sequence[str], limit: int = 12) -> str:
    """ "3-5, 9, 9A" """
    runs = [
        [number for _, number in run]
        for _, run in groupby(
            enumerate(numbers), lambda e: int(e[1]) - e[0] if e[1].isdigit() else e[1]
        )
    ]
    shown = [run[0] if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs[:limit]]
    more = sum(map(len, runs[limit:]))
    return ", ".join(shown) + (f" and {more:,} more" if more else "")


def marked(provisions: Sequence[Provision], title: str) -> list[Provision]:
    """The same provisions, with `damage` set where the text is missing or is another's."""
    damage = dict(_doubled(provisions))
    called = short_title(provisions[0].text)
    if called in set(map(act_name, core_codes())) - {title}:
        damage[provisions[0].section] = f"it carries a section of the {called} in place of its own"
    return [
        p.but(damage=found) if (found := damage.get(p.section, _fault(p))) else p
        for p in provisions
    ]


def without_glued_titles(provisions: Sequence[Provision]) -> list[Provision]:
    """Cut "84. Liability of…" from the title of section 83."""
    fixed = list(provisions)
    for index, following in enumerate(provisions[1:]):
        own, glued, rest = fixed[index].title.partition(f" {following.section}. ")
        if glued and rest and following.title.lower().startswith(rest[:20].lower()):
            fixed[index] = fixed[index].but(title=own.rstrip("."))
    return fixed


def _fault(provision: Provision) -> str | None:
    if provision.repealed:
        return None
    if not provision.text:
        return EMPTY
    words = _words(provision.text)
    half = len(words) // 2
    doubled = half * 6 > SHORTEST_DOUBLE and words[:half] == words[half:]
    return "its text is given twice" if doubled else None


def _doubled(provisions: Sequence[Provision]) -> Iterator[tuple[str, str]]:
    """Only neighbours are compared: far apart, an Act may rightly say the same thing twice."""
    texts = ["" if p.repealed else " ".join(_words(p.text)) for p in provisions]
    for index, (one, text) in enumerate(zip(provisions, texts, strict=True)):
        if len(text) < SHORTEST_DOUBLE or one.unit == "paragraph":  # directions repeat themselves
            continue
        for near in range(max(0, index - NEIGHBOURS), min(len(texts), index + NEIGHBOURS + 1)):
            other = provisions[near]
            if near == index:
                continue
            if texts[near] == text and _fit(other) <= _fit(one):
                yield other.section, f"it carries the text of {one.label} in place of its own"
            elif texts[near] != text and near == index - 1 and texts[near].endswith(text):
                yield other.section, f"it runs on into the text of {one.label}"


def _fit(provision: Provision) -> float:
    """How much of the title the text bears out."""
    title = {word[:5] for word in _words(provision.title) if len(word) > 3}
    return len(title & {word[:5] for word in _words(provision.text)}) / max(len(title), 1)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())
