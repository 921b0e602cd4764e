"""Which roles a heading could name, and in what unit."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from core.loans.ingest.source.words import fold, synonyms, word_set, wordlist
from core.loans.model.roles import Role, phrases, role_named, roles
from core.text.amounts import CURRENCY_SIGNS, HEADING_SCALES

LOOSE = 10
"""Added to the tier of a heading that matches only with its words reordered, or some set aside."""
_LONGEST_HEADING = 120
_LETTER = r"(?:[^\W\d_]|[\u0900-\u0963])"
_WORD = re.compile(rf"[A-Z]+(?![a-z])|{_LETTER}(?:(?![A-Z]){_LETTER})*|\d+s?(?![a-z])|\d+")
_SLASHED = re.compile(r"(?<![a-z])(o/s|a/c|w/o|o/d)(?![a-z])", re.IGNORECASE)
_BARE_LAKH = re.compile(r"(?i)(?:(?<=[₹(])|(?<=rs)|(?<=inr))[. ]*(?:in )?l(?=\)|$)")
_PERCENT = re.compile(r"%|(?<![a-z])(?:pct|percent(?:age)?)(?![a-z])", re.IGNORECASE)
_QUALIFIER = re.compile(
    r"[\W_](?:as[\W_]o[nf][\W_](?:report(?:ing)?[\W_])?(?:date|dt)\W*"
    r"|(?:(?:in|ex)cl(?:uding|usive)?|net[\W_]of)[\W_].*)$",
    re.IGNORECASE,
)
"""The end of "DPD as on date" and of "Collection (incl. arrears)"."""
_MONEY_SCALE = re.compile(
    rf"(?:\b(?:in|rs|inr|usd|eur|gbp)|[{''.join(CURRENCY_SIGNS)}(])\W{{0,3}}"
    rf"(?:{'|'.join(HEADING_SCALES)}|000s?|tsd|mio)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class HeadingMatch:
    column: str
    rank: tuple[int, int]
    """Lower is better: the synonym's tier, then how much of the heading had to be set aside."""


def cell_kind(role: Role) -> str:
    """How a role's cells are read."""
    numeric = role.unit if role.unit in ("money", "percent") else "count"
    return role.reads or (numeric if role.type == "number" else role.type)


def kinds() -> dict[str, str]:
    """How the cells of each role are read, under the name that a credit model knows it by."""
    return {role.alias or role.name: cell_kind(role) for role in roles().values()}


def column_for(heading: str) -> str | None:
    found = match(heading)
    return found.column if found else None


def match(heading: str) -> HeadingMatch | None:
    """The likeliest role, by the heading alone, under the name that a credit model knows it by."""
    found = min(candidates(heading), key=lambda it: it.rank, default=None)
    return found and HeadingMatch(roles()[found.column].alias or found.column, found.rank)


@lru_cache(maxsize=4096)
def candidates(heading: str) -> tuple[HeadingMatch, ...]:
    """Every role that the heading could name."""
    if len(heading) > _LONGEST_HEADING:
        return ()
    found = _named_by(heading)
    if _PERCENT.search(heading):  # "Provision %" is not the provision
        return tuple(it for it in found if roles()[it.column].unit != "money")
    return found


def _named_by(heading: str) -> tuple[HeadingMatch, ...]:
    words = _role_words(heading)
    owners = phrases(wordlist("headings")["owners"])
    for lookup in (_in_order, _in_any_order):
        for skipped in range(min(3, len(words))):
            if skipped and words[skipped - 1] not in owners:
                break
            if tiers := lookup(words[skipped:]):
                # A role's own name outranks its synonyms, unless it is also an everyday word.
                if (role := role_named(heading)) and role.name in tiers and "_" in heading:
                    tiers[role.name] = -1
                return tuple(HeadingMatch(name, (tier, skipped)) for name, tier in tiers.items())
    return ()


def heading_words(heading: str) -> list[str]:
    """Its words as they are written: "YearsAtCompany" has three."""
    text = _SLASHED.sub(lambda it: f" {it[0][::2]} ", unicodedata.normalize("NFKC", heading))
    return _WORD.findall(_BARE_LAKH.sub(" lakh", text.replace("#", " no ")))


def expanded_words(heading: str) -> list[str]:
    short = wordlist("headings")["abbreviations"]
    folded = map(fold, heading_words(heading))
    return " ".join(short.get(word, word) for word in folded).split()


def _role_words(heading: str) -> list[str]:
    """Older systems run short forms together in capitals, as in DISBAMT."""
    words = heading_words(_QUALIFIER.sub("", heading))
    if heading.isupper():
        words = [piece for word in words for piece in _pieces(word.lower()) or [word]]
    return list(map(_in_full, expanded_words(" ".join(words))))


def _in_full(word: str) -> str:
    if len(word) < 4 or word in _known_words():
        return word
    shortening = re.compile(re.escape(word[:3]) + "".join(f".*{re.escape(it)}" for it in word[3:]))
    return next(filter(shortening.match, phrases(wordlist("headings")["shortened"])), word)


@lru_cache(maxsize=4096)
def _pieces(word: str) -> tuple[str, ...] | None:
    """The fewest known words that make it up."""
    if word in _known_words():
        return (word,)
    splits = (
        (word[:end], *rest)
        for end in range(len(word) - 2, 1, -1)
        if word[:end] in _known_words() and (rest := _pieces(word[end:]))
    )
    return min(splits, key=len, default=None)


@cache
def _known_words() -> frozenset[str]:
    listed = {word for _, _, phrase in _listed() for word in phrase.split()}
    return frozenset({*listed, *wordlist("headings")["abbreviations"]})


def unit_factor(heading: str, kind: str) -> float | None:
    """What the heading's unit multiplies values by: 12 for "Term (years)". None if it has none."""
    factor = None
    for group in _unit_groups(kind):
        if stated := [group[word] for word in expanded_words(heading) if word in group]:
            factor = (factor or 1) * stated[-1]
    return factor


def scale_note(notes: Iterable[str]) -> str | None:
    """The first note like "Amounts in Rs. lakhs". It does not say which columns it is about."""
    return next((note for note in notes if _MONEY_SCALE.search(note)), None)


def is_unit_note(note: str) -> bool:
    return bool(re.search(r"(?i)\b(?:amounts?|amt|figures|values)\W+(?:are )?in\b", note))


def states_money_unit(heading: str) -> bool:
    return bool(unit_factor(heading, "money") or currency_in(heading))


def states_period(heading: str) -> bool:
    """Whether an income's heading says that it is of a year or of a month."""
    found, periods = match(heading), wordlist("headings")["units"]["income"]
    return bool(found and found.rank[0] <= 0) or not set(periods).isdisjoint(
        expanded_words(heading)
    )


def currency_in(text: str) -> str | None:
    codes = synonyms("currency")
    named = [codes[word] for word in expanded_words(text) if word in codes]
    return next(iter(named + [code for sign, code in CURRENCY_SIGNS.items() if sign in text]), None)


def tells_of(subject: str, heading: str) -> bool:
    """Whether a heading has a word that points to "loans", or to "rupees"."""
    return not word_set("headings", "telling", subject).isdisjoint(expanded_words(heading))


def keyword_roles() -> list[str]:
    return list(wordlist("headings")["keywords"])


def has_keywords(heading: str, role: str, hints: str | None = None) -> bool:
    """Whether it has all the words of one of the role's sets, and none that rule it out.

    `hints` names a list of weaker words, to use in place of those sets.
    """
    words, keywords = set(_role_words(heading)), wordlist("headings")["keywords"][role]
    against = {*phrases(keywords.get("unless", "")), *word_set("headings", "telling", "derived")}
    sets = word_set("headings", "telling", hints) if hints else phrases(keywords["any"])
    named = any(words.issuperset(it.split()) for it in sets)
    # A number makes it a figure of some band or window, as in "POS 90+". A rate has its sign.
    numbered = roles()[role].kind != "fact" and any(it.isdigit() for it in words - {"000"})
    a_share = roles()[role].unit != "percent" and _PERCENT.search(heading)
    return named and words.isdisjoint(against) and not numbered and not a_share


def closing_scale(heading: str) -> float | None:
    """The scale with which a heading ends. In "Cr limit" there is none."""
    words = [word for word in expanded_words(heading) if word not in synonyms("currency")]
    return unit_factor(words[-1], "money") if len(words) > 1 else None


def _in_order(words: list[str]) -> dict[str, int]:
    if exact := _spellings().get("".join(words)):
        return dict(exact)
    found = {}
    for kind in dict.fromkeys(kinds().values()):
        bare = "".join(word for word in words if word not in _unit_words(kind))
        for name, tier in _spellings().get(bare, {}).items():
            if cell_kind(roles()[name]) == kind:
                found[name] = tier
    return found


def _in_any_order(words: list[str]) -> dict[str, int]:
    found = {}
    for name, bags in _bags().items():
        if (tier := bags.get(frozenset(words) - _idle_words(name))) is not None:
            found[name] = LOOSE + tier
    return found


def _unit_groups(kind: str) -> list[dict[str, float]]:
    units = wordlist("headings")["units"]
    units = units | {"money": units["money"] | HEADING_SCALES}
    return [units[name] for name in (kind, *["money"] * (kind == "income")) if name in units]


@cache
def _unit_words(kind: str) -> frozenset[str]:
    if not (groups := _unit_groups(kind)):
        return frozenset()
    idle = wordlist("headings")["units"]["none"]
    words = {*phrases(idle["words"]), *phrases(idle.get(kind, ""))}.union(*groups)
    return frozenset(words | set(synonyms("currency")) if kind in ("money", "income") else words)


@cache
def _idle_words(name: str) -> frozenset[str]:
    role = roles()[name]
    # "Closing date" and "sanction date" are dates of their own, so a date has no idle words.
    keys = ("any", role.unit, role.type, *[role.kind] * (role.type in ("number", "category")))
    idle = frozenset().union(*(word_set("headings", "idle", key) for key in keys))
    own = {"sanction"} if role.unit == "money" else set()
    return (idle - own) | _unit_words(cell_kind(role))


def _listed() -> Iterable[tuple[Role, int, str]]:
    for role in roles().values():
        for tier, listing in enumerate(role.headings):
            yield from ((role, tier, phrase) for phrase in listing)
        if role.headings:
            yield from ((role, 0, name) for name in (role.name, role.alias) if name)


@cache
def _spellings() -> dict[str, dict[str, int]]:
    """Every heading, run together, with its tier for each role that lists it."""
    spellings: dict[str, dict[str, int]] = {}
    for role, tier, phrase in _listed():
        for spelling in (fold(phrase), "".join(expanded_words(phrase))):
            spellings.setdefault(spelling, {}).setdefault(role.name, tier)
    return spellings


@cache
def _bags() -> dict[str, dict[frozenset[str], int]]:
    """For each role, the words of each of its headings that are not idle."""
    bags: dict[str, dict[frozenset[str], int]] = {}
    for role, tier, phrase in _listed():
        words = frozenset(expanded_words(phrase))
        bag = words - _idle_words(role.name)
        # What is left of "loan amount" or "total paid" is too little to go by.
        if bag and (len(bag) > 1 or bag == words or role.kind == "flow") and "loan" not in bag:
            bags.setdefault(role.name, {}).setdefault(bag, tier)
    return bags
