"""Which Act a name or an acronym means."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from core.text.data_files import data_file

YEAR = r"(?:,?\s{0,2}\(?(?:of\s)?(?P<year>1[89]\d\d|20\d\d)\b\)?)?"
_KIND = r"(?:act|code|sanhita|adhiniyam|ordinance|rules|regulations?)"
# "Constitution of the tribunal" and "Constitution Bench" do not name the Constitution.
_ORDINARY_USE = r"(?!(?<=constitution)\s{1,3}(?:bench|of\s(?!india)|\())"


@dataclass(frozen=True)
class ActMention:
    act: str
    start: int
    end: int


def vocabulary() -> dict[str, Any]:
    return data_file(__file__, "vocabulary")


def act_codes() -> tuple[str, ...]:
    return tuple(vocabulary()["acts"])


def act_name(code: str) -> str:
    """The Act's title. What is not one of `act_codes()` comes back as it is."""
    return str(vocabulary()["acts"].get(code, {}).get("name", code))


def short_act_name(code: str) -> str:
    """The title, or the usual short form of one that is too long for a line."""
    return str(vocabulary()["acts"].get(code, {}).get("short", act_name(code)))


class ActNames:
    """The Acts of the vocabulary, and any `others`, given as code and title."""

    def __init__(self, others: Mapping[str, str] | None = None) -> None:
        self._acts: dict[str, dict[str, Any]] = dict(vocabulary()["acts"])
        for code, title in (others or {}).items():
            self._acts.setdefault(code, _entry(code, title))
        self._years = {code: _year(entry["name"]) for code, entry in self._acts.items()}

    def __contains__(self, code: str) -> bool:
        return code in self._acts

    def mentions(self, text: str) -> Iterator[ActMention]:
        for match in self._pattern.finditer(text):
            mention = self._mention(match)
            if mention.act in self._acts and not match["cited"]:
                yield mention

    def at(self, text: str, position: int, *, cited: bool) -> ActMention | None:
        """The law named just here. `cited`: it is beside "section N", so weaker names count."""
        match = self._pattern.match(text, position)
        return self._mention(match) if match and (cited or not match["cited"]) else None

    def ending(self, text: str, start: int, end: int, *, cited: bool) -> ActMention | None:
        for match in self._pattern.finditer(text, start, end):
            if match.end() == end and (cited or not match["cited"]):
                return self._mention(match)
        return None

    def _mention(self, match: re.Match[str]) -> ActMention:
        """A code, or the name as written if it only resembles that of an Act that has one."""
        written = match["name"] or match["cited"]
        codes = [code for code, pattern in self._each.items() if pattern.fullmatch(written or "")]
        if match["year"]:
            # An earlier year names a predecessor, such as the Limitation Act of 1908.
            year = int(match["year"])
            codes = [code for code in codes if year >= self._years[code] - 1]
            codes.sort(key=lambda code: self._years[code] != year)
        return ActMention(codes[0] if codes else " ".join(match[0].split()), *match.span())

    @cached_property
    def _each(self) -> dict[str, re.Pattern[str]]:
        return {
            code: re.compile("|".join([*_forms(entry), *_cited_forms(entry)]), re.IGNORECASE)
            for code, entry in self._acts.items()
        }

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        entries = self._acts.values()
        names = sorted((form for entry in entries for form in _forms(entry)), key=len, reverse=True)
        cited = "|".join(form for entry in entries for form in _cited_forms(entry))
        lookalikes = "|".join(map(_phrase, vocabulary()["lookalikes"]))
        return re.compile(
            rf"(?<![a-z])(?=[a-z])(?:{lookalikes}|(?P<name>{'|'.join(names)})"
            rf"|(?P<cited>{cited})(?!\.?\s?act\b))(?![a-z]){_ORDINARY_USE}{YEAR}",
            re.IGNORECASE,
        )


def _entry(code: str, title: str) -> dict[str, Any]:
    """The ways to name an Act of which only the title is known."""
    name = re.sub(r"^the\s+|,?\s*\d{4}$", "", title.lower())
    names = {name, re.sub(r"\s*\(.*?\)", "", name), name.removeprefix("indian ")}
    if joined := re.fullmatch(rf"(.+?) and .+ ({_KIND})", name):
        names.add(f"{joined[1]} {joined[2]}")
    letters = re.sub(r"[^A-Za-z]", "", code)
    return {
        "name": title,
        "names": sorted(name for name in names if " " in name),
        "with_act": [letters[:-1]] if len(letters) > 2 and name.endswith(" act") else [],
        "acronyms" if len(code) > 3 else "if_cited": [code],
    }


def _year(title: str) -> int:
    return int(title[-4:]) if title[-4:].isdecimal() else 0


def _forms(entry: Mapping[str, Any]) -> list[str]:
    return [
        *map(_phrase, entry.get("names", ())),
        *(rf"{_acronym(word)}(?:\s{{1,3}}act)?" for word in entry.get("acronyms", ())),
        *(rf"{_acronym(word)}\.?\s{{0,3}}act" for word in entry.get("with_act", ())),
    ]


def _cited_forms(entry: Mapping[str, Any]) -> list[str]:
    return [_phrase(words) for words in entry.get("if_cited", ())]


def _phrase(name: str) -> str:
    words = [
        "(?:and|&)" if word == "and" else re.escape(word) + "?" * word.endswith("s")
        for word in re.findall(r"[^\s(),]+", name.replace("&", " and "))
    ]
    return r"[\s(),]{0,30}".join(words)


def _acronym(word: str) -> str:
    """ "CrPC" also matches "Cr. P.C.". A final dot is left, as it may end the sentence."""
    if len(word) > 7:
        return re.escape(word)
    parts = re.findall(r"[A-Z][a-z]*|\d+", word)
    return r"(?:\.\s?|(?<=cr)\s|\s(?=code|(?-i:[A-Z])\b))?".join(parts)
