"""Which law a name or an acronym means.

Names are looked up by their letters alone, so spacing, dots and brackets make no difference.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from core.law.citations.titles import core_codes, label_name, titles, vocabulary

YEAR = r"(?:,?\s{0,2}\(?(?:of\s)?(?P<year>1[89]\d\d|20\d\d)\b\)?)?"
_YEAR = re.compile(rf"(?:\)(?=, \d{{4}}))?{YEAR}")
_FINAL_YEAR = re.compile(r",? (\d{4})$")
_WORD = re.compile(r"[A-Za-z]+|[0-9]+|&|[\u0900-\u0963]+")
_BETWEEN_WORDS = re.compile(r"(?:['’][Ss]\b)?(?:(?<![A-Za-z]{4})\.)?[\s(),'’\"“”–-]{0,30}")
# "Constitution of the tribunal" and "Constitution Bench" do not name the Constitution.
_ORDINARY_USE = re.compile(r"(?i)(?<=constitution)\s{1,3}(?:bench|of\s(?!india)|\()")
_THEN_ACT = re.compile(r"(?i)\.?\s?act\b")
_DEPENDENT_ACT = re.compile(r"(?i)\((?:[^)]*)(?:amendment|repeal|validation|extension|supplem)")


@dataclass(frozen=True)
class ActMention:
    act: str
    """A code. For a law that has none, or a name that could mean two, the name."""
    start: int
    end: int
    candidates: tuple[str, ...] = ()
    """What an ambiguous name could mean: codes, and the titles of laws that have none."""
    weak: bool = False
    """The name means this law only beside a provision's number."""


class _Name(NamedTuple):
    law: str
    """A code, or the title of a law that has none."""
    acronym: str = ""
    weak: bool = False
    shortened: bool = False
    """Made by leaving words out of a title, so it yields to any law that is really so named."""


class ActNames:
    """Every law that has a code, and the `loaded` ones, given as titles by code."""

    def __init__(self, loaded: Mapping[str, str] | None = None) -> None:
        own = {code: title for code, title in (loaded or {}).items() if titles().get(code) != title}
        self.titles = titles() | own
        # A user's copy of a listed Act may have a code of its own, or have taken another's code.
        stored_as = {title: code for code, title in own.items()}
        self._renamed = {code: titles()[code] for code in own if code in titles()}
        self._renamed |= {c: stored_as[t] for c, t in titles().items() if t in stored_as}
        self._renamed |= stored_as  # a law that has no code is listed by its title
        self._own = _index(name for code, title in own.items() for name in _own_names(code, title))
        self._keys = sorted([*_listed_names(), *self._own])

    def mentions(self, text: str) -> Iterator[ActMention]:
        """The names of laws that have a code, and those that could mean one."""
        for mention in self._scan(text, 0, len(text), cited=False):
            if mention.act in self.titles or mention.candidates:
                yield mention

    def ending(self, text: str, start: int, end: int, *, cited: bool) -> ActMention | None:
        found = self._scan(text[:end], start, end, cited=cited)
        return next((mention for mention in found if mention.end == end), None)

    def at(self, text: str, position: int, *, cited: bool) -> ActMention | None:
        """The law named just here. `cited`: it is beside "section N", so weaker names count."""
        for end, names in reversed(list(self._names_at(text, position))):
            weak_counts = cited and not _THEN_ACT.match(text, end)
            names = [
                name
                for name in names
                if (weak_counts or not name.weak)
                and (not name.acronym or _acronym(name.acronym).fullmatch(text, position, end))
            ]
            if names and not _ORDINARY_USE.match(text, end):
                return self._mention(text, position, end, names)
        return None

    def _scan(self, text: str, start: int, end: int, *, cited: bool) -> Iterator[ActMention]:
        while word := _WORD.search(text, start, end):
            mention = self.at(text, word.start(), cited=cited)
            start = mention.end if mention else word.end()
            if mention:
                yield mention

    def _names_at(self, text: str, position: int) -> Iterator[tuple[int, list[_Name]]]:
        """Each name that starts here, and where it ends, the shortest first."""
        key = ""
        if position and text[position - 1].isalpha():
            return
        while word := _WORD.match(text, position):
            letters = _letters(word[0])
            key += letters
            following = bisect_left(self._keys, key)
            if not key or not "".join(self._keys[following : following + 1]).startswith(key):
                return
            if letters and self._keys[following] == key:
                listed = _listed_names().get(key, ())
                renamed = [n._replace(law=self._renamed.get(n.law, n.law)) for n in listed]
                yield word.end(), [*renamed, *self._own.get(key, ())]
            gap = _BETWEEN_WORDS.match(text, word.end())
            position = gap.end() if gap else word.end()

    def _mention(self, text: str, start: int, end: int, names: list[_Name]) -> ActMention:
        year = _YEAR.match(text, end)
        assert year  # it is optional
        if year["year"]:
            names = self._of_year(names, int(year["year"]))
        if place := _jurisdiction().search(text, max(0, start - 24), start):
            start, names = place.start(), []
        names = [name for name in names if not name.shortened] or names
        laws = tuple(dict.fromkeys(name.law for name in names))
        if len(laws) == 1:
            return ActMention(laws[0], start, year.end(), weak=all(name.weak for name in names))
        return ActMention(" ".join(text[start : year.end()].split()), start, year.end(), laws)

    def _of_year(self, names: list[_Name], year: int) -> list[_Name]:
        """An earlier year names a predecessor, such as the Limitation Act of 1908.

        A later one is taken for the year of an amendment only in the much-amended core Acts.
        """
        enacted = {name: _year(self.titles.get(name.law, name.law)) for name in names}
        return [name for name in names if enacted[name] == year] or [
            name
            for name in names
            if not enacted[name] or (year >= enacted[name] - 1 and name.law in core_codes())
        ]


@cache
def _listed_names() -> dict[str, list[_Name]]:
    return _index(_all_listed())


def _all_listed() -> Iterator[tuple[str, _Name]]:
    for code, title in titles().items():
        yield from _title_names(code, title)
        if len(code) > 2:
            yield code, _Name(code, code, weak=True)
    for title in vocabulary()["other_titles"]:
        yield from _title_names(title, title)
    for code, entry in vocabulary()["acts"].items():
        usual = [entry["short"]] if "short" in entry else []
        usual += [label_name(code)] if " " in entry.get("label", "") else []
        for phrase in (*entry.get("names", ()), *usual):
            yield re.sub(r",? \d{4}$", "", phrase), _Name(code)
        for word in entry.get("acronyms", ()):
            yield from _acronym_names(word, _Name(code, word))
        for word in entry.get("with_act", ()):
            yield from _acronym_names(f"{word} Act", _Name(code, word))
        for phrase in entry.get("if_cited", ()):
            yield phrase, _Name(code, phrase if phrase.isupper() else "", weak=True)


def _own_names(code: str, title: str) -> Iterator[tuple[str, _Name]]:
    """The ways to name a law of which only the code and the title are known."""
    yield from _title_names(code, title)
    if joined := re.fullmatch(r"(.+?) and .+ (\w+)", _FINAL_YEAR.sub("", title)):
        yield f"{joined[1]} {joined[2]}", _Name(code, shortened=True)
    yield code, _Name(code, code, weak=len(code) <= 3)
    initials = re.sub(r"[^A-Za-z]", "", code)[:-1]
    if len(initials) > 1 and " Act" in title:
        yield f"{initials} Act", _Name(code, initials, shortened=True)


def _title_names(law: str, title: str) -> Iterator[tuple[str, _Name]]:
    name = _FINAL_YEAR.sub("", title)
    if " " not in name:
        return
    plain = name.removeprefix("Indian ")
    yield from ((form, _Name(law)) for form in (plain, f"Indian {plain}"))
    if "(" not in name or _DEPENDENT_ACT.search(name):
        return
    for regulator, acronym in vocabulary()["regulators"].items():
        if name.startswith(f"{regulator} ("):
            subject = name.removeprefix(regulator)
            yield from ((form, _Name(law)) for form in (subject, acronym + subject))
            return
    yield re.sub(r"\(.*\)", "", name), _Name(law, shortened=True)


def _acronym_names(written: str, name: _Name) -> Iterator[tuple[str, _Name]]:
    """With dots between its letters, an acronym keeps a final "s" that a word would lose."""
    for form in (written, " ".join(written)):
        yield form, name
        if not written.endswith(" Act"):
            yield f"{form} Act", name


def _index(names: Iterator[tuple[str, _Name]]) -> dict[str, list[_Name]]:
    index = defaultdict(list)
    for written, name in names:
        index["".join(map(_letters, _WORD.findall(re.sub(r"['’]s\b", "", written))))].append(name)
    return dict(index)


@lru_cache(maxsize=20_000)
def _letters(word: str) -> str:
    word = word.lower().replace("z", "s")
    if len(word) > 3 and not word.endswith("ss"):
        return word.removesuffix("s")
    return {"&": "and", "the": ""}.get(word, word)


def _year(title: str) -> int:
    return int(year[1]) if (year := _FINAL_YEAR.search(title)) else 0


@cache
def _acronym(word: str) -> re.Pattern[str]:
    """ "CrPC" also matches "Cr. P.C.". A final dot is left, as it may end the sentence."""
    parts = re.findall(r"[A-Z][a-z]*|\d+", word)
    letters = r"(?:\.\s?|(?<=cr)\s|\s(?=code|(?-i:[A-Z])\b))?".join(parts)
    return re.compile(rf"{letters}(?:\.?\s{{0,3}}act)?", re.IGNORECASE)


@cache
def _jurisdiction() -> re.Pattern[str]:
    places = [
        re.escape(place) if place.isupper() else f"(?i:{place})"
        for place in vocabulary()["other_jurisdictions"]
    ]
    return re.compile(rf"\b(?:{'|'.join(places)})(?:['’]s)?\s{{1,2}}$")
