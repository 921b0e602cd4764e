"""The code and title of the Act in a file."""

import re
from collections.abc import Mapping
from pathlib import Path

from core.law.citations import CitationFinder, act_codes, act_name, find_acts, pack_of
from core.law.statutes.ingest.readers.draft import ActDraft

_SHORT_TITLE = re.compile(
    r"Th(?:is|ese) (?i:act|code|sanhita|adhiniyam|ordinance|rules|regulations|directions) "
    r"(?:may|shall) be (?:called|cited as) "
    r"(.{5,200}?(?:, ?\d{4}|(?=, and\b|\.)))"
)
_A_LAW = re.compile(
    r"(?i)\b(?:act|code|sanhita|adhiniyam|ordinance|rules|regulations|directions?|circular|constitution)\b"
)
_SMALL_WORDS = {"the", "of", "and", "for", "to", "in", "on", "from", "by", "at", "with", "or"}


class Namer:
    """`taken` has the titles of the loaded instruments by code, so that each keeps its code."""

    def __init__(self, taken: Mapping[str, str], *, own: bool) -> None:
        self.titles = dict(taken)
        self.own = own
        self._finder = CitationFinder(taken)

    def code_for(self, draft: ActDraft, path: Path) -> str:
        name = self._name(draft, path)
        loaded = (code for code, title in self.titles.items() if _same_law(name, title, code))
        code = self._finder.code_of(name)
        if code in act_codes() and self.titles.get(code, act_name(code)) == act_name(code):
            name = act_name(code)
            if self.own and pack_of(code) == "acts" and code not in self.titles:
                code = None  # a user's own copy goes by its initials, if they are free
        else:
            code = None
        code = code or next(loaded, None) or _new_code(name, self.titles)
        self.titles.setdefault(code, name)
        return code

    def _name(self, draft: ActDraft, path: Path) -> str:
        stated = _titled(draft.name)
        if self._finder.code_of(stated):
            return stated
        called = next(filter(None, (short_title(each.text) for each in draft.sections[:3])), "")
        if called or _A_LAW.search(draft.name):
            return _titled(called) if called else stated
        return _titled(_from_file_name(path, draft.name, self._finder))


def short_title(text: str) -> str:
    """What a first section says that its Act may be called."""
    called = _SHORT_TITLE.search(text)
    return called[1].removeprefix("the ") if called else ""


def _from_file_name(path: Path, otherwise: str, finder: CitationFinder) -> str:
    name = re.sub(r"(?i)\bpart \d+$", "", re.sub(r"[\W_]+", " ", path.stem)).strip()
    name = name or re.sub(r"[\W_]+", " ", path.resolve().parent.name)
    if _A_LAW.search(name) or finder.code_of(name):
        return name
    mentions = find_acts(name)  # "ipc sections"
    return mentions[0].act if len(mentions) == 1 else otherwise or name


def _titled(name: str) -> str:
    name = re.sub(r'["\\]', "", name)
    name = re.sub(r"(?i)^master directions?\W+(?=reserve bank)", "", name)
    name = re.sub(r"(?<=\d{4}) The [\u0900-\u097f].*", "", name)  # the title again, in Hindi
    name = re.sub(r"(?i)^the\s+|\s*[\[(](?:act )?(?:no\.? )?\d+ of \d{4}[)\]]$", "", name[:250])
    name = re.sub(r",? ?\b(1[89]\d\d|20\d\d)$", r", \1", " ".join(name.split()).strip(" ."))
    if (name.isupper() or name.islower()) and " " in name:
        name = re.sub(r"[^\W\d][\w'’]*", lambda word: word[0].capitalize(), name)
    words = [w.lower() if w.lower() in _SMALL_WORDS else w for w in name.split()]
    return " ".join(words).strip(", ") or "Unnamed Act"


def _same_law(name: str, title: str, code: str) -> bool:
    """A question may shorten an Act's name, but a file that replaces the Act must match it."""
    given, known = (re.findall(r"\w+", each.lower()) for each in (name, title))
    return name.lower() == code.lower() or given in (known, known[:-1])


def _new_code(name: str, taken: Mapping[str, str]) -> str:
    words = [w for w in re.findall(r"[A-Za-z][A-Za-z'’]*", name) if w.lower() not in _SMALL_WORDS]
    initials = "".join(word[0] for word in words) if len(words) > 1 else "".join(words)
    stem = re.sub(r"[^A-Z]", "", initials.upper())[:10] or "ACT"
    year = re.search(r"\d{4}$", name)
    others = (code for code in act_codes() if act_name(code) != name)
    used = {code.upper() for code in (*taken, *others)}
    if find_acts(stem):
        used.add(stem)  # another acronym of a known Act
    candidates = (stem, stem + (year[0] if year else ""), *(f"{stem}{n}" for n in range(2, 10**4)))
    return next(code for code in candidates if code not in used)
