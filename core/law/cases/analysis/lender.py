"""Which side was the lender, or the payee of the cheque, and how the matter ended for it."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from core.law.cases.analysis.voices import court_text, retold_positions
from core.law.cases.judgment import Judgment, LenderResult, Side
from core.law.cases.parties import common_words, name_words
from core.text.data_files import data_file

_SIDES: tuple[Side, ...] = ("petitioner", "respondent")
_NAME = 8
_STATE_AS_RESPONDENT = 2
_MOST_REPEATS = 3
_LEAST_LEAD = 2
_OPENING = 150
"""Who is who is told early. Later, "the appellant" may be that of a case being discussed."""
_CLOSING = 18
_CATEGORIES = ("Cheque dishonour", "Debt recovery", "Insolvency")
_SUBJECT_SHARE = 0.1


def lender_side(judgment: Judgment) -> Side | None:
    """None when the matter is not about a debt, or nothing shows which side is owed it."""
    sentences = judgment.sentences
    own = [sentences[at].text for at in court_text(sentences) if not sentences[at].quoted]
    about_debt, cheque = _subject(own)
    if not about_debt:
        return None
    opening = _plain(" ".join(own[:_OPENING]))
    names = dict(zip(_SIDES, (judgment.petitioner, judgment.respondent), strict=True))
    if cheque and judgment.disposition == "trial_verdict":
        return "petitioner"  # only the payee or holder can complain
    opening = _with_sides_for_names(_with_sides_for_suit(opening), names)
    for_it, lead = dict.fromkeys(_SIDES, 0), 0
    for side, direction in zip(_SIDES, (1, -1), strict=True):
        for_it[side] = _NAME * is_lender(names[side] or "")
        for sign, weight, needs_cheque in _signs(side):
            if cheque or not needs_cheque:
                found = weight * min(len(sign.findall(opening)), _MOST_REPEATS)
                for_it[side] += max(found, 0)
                lead += direction * min(found, 0)
        lead += direction * for_it[side]
    prosecuted = [bool(_pattern("names", "state").search(_plain(n or ""))) for n in names.values()]
    if cheque and prosecuted[1]:
        lead -= _STATE_AS_RESPONDENT
    side = _SIDES[lead < 0]
    # A borrower prosecuted by the State faces no lender.
    by_the_state = prosecuted[0] and not is_lender(names[side] or "")
    alone = not cheque and (by_the_state or (prosecuted[lead < 0] and not for_it[side]))
    return None if abs(lead) < _LEAST_LEAD or alone else side


def lender_result(judgment: Judgment) -> LenderResult | None:
    """From `lender_side` and the disposition. None when either is unknown."""
    side, disposition = judgment.lender_side, judgment.disposition
    if side is None:
        return None
    order = _plain(" ".join(judgment.sentences[at].text for at in judgment.operative))
    if disposition == "trial_verdict":
        convicts, acquits = (_pattern("order", n).search(order) for n in ("convicts", "acquits"))
        if bool(convicts) == bool(acquits):
            return "mixed" if convicts else None
        succeeded = bool(convicts)
    elif disposition == "unclear":
        # With operative sentences, it was referred to a larger bench and is undecided.
        favoured = [] if judgment.operative else _favoured(judgment)
        if len(favoured) != 1:
            return None
        succeeded = favoured == ["petitioner"]
    elif disposition == "remanded":
        return "mixed"
    elif disposition == "partly_allowed":
        # "Allowed to the aforesaid extent" keeps no part of the ruling below.
        if "extent" not in order or _pattern("order", "in_part").search(order):
            return "mixed"
        succeeded = True
    else:
        succeeded = disposition == "allowed"
    if succeeded == (side == "petitioner"):
        return "won"
    return "mixed" if succeeded and _compounded(judgment) else "lost"


def is_about_lending(judgment: Judgment) -> bool:
    """A loan, a security, a cheque or an insolvency is its subject, whoever the parties are."""
    texts = [sentence.text for sentence in judgment.sentences]
    return judgment.category in _CATEGORIES or _subject(texts, _SUBJECT_SHARE)[0]


def speaks_of_debt(texts: Sequence[str]) -> bool:
    return _subject(texts)[0]


def _subject(texts: Sequence[str], share: float = 0) -> tuple[bool, bool]:
    """Whether it is about a debt, and about a cheque. `share` is the least mentions a sentence."""
    text = _plain(" ".join(texts))
    lending, cheque, other = (
        len(_pattern("subject", name).findall(text)) for name in ("lending", "cheque", "other")
    )
    cheque *= "cheque" in text
    enough = max(min(1 + len(texts) // 25, 4), share * len(texts))  # more than a passing word
    return lending + cheque >= max(enough, other), cheque >= enough


def is_lender(name: str) -> bool:
    name = _plain(name)
    found = _pattern("names", "lender").search(name)
    return bool(found) and not _pattern("names", "not_lender").search(name)


def _with_sides_for_names(text: str, names: Mapping[Side, str | None]) -> str:
    """Some courts say "Specimen Traders issued the cheque", and never "the respondent"."""
    words = {side: name_words(name or "") for side, name in names.items()}
    for side, other in zip(_SIDES, reversed(_SIDES), strict=True):
        telling = [w for w in words[side] if w not in common_words() and w not in words[other]]
        if telling and not is_lender(telling[0]):
            start, rest = (
                "|".join(words[side][: words[side].index(telling[0]) + 1]),
                "|".join(words[side]),
            )
            ending = rf"(?: (?:{rest}|ltd\.?|limited|company))*\b"
            name = rf"\b(?:[a-z]\. ?)*(?:(?:{start}) )*{telling[0]}{ending}"
            text = re.sub(name, side, text)
    return text


def _favoured(judgment: Judgment) -> list[Side]:
    """The sides that the court's own reasoning comes down for."""
    retold = retold_positions(judgment.sentences)
    own = [
        _plain(s.text)
        for at, s in enumerate(judgment.sentences)
        if not s.quoted and at not in retold
    ]
    return [side for side in _SIDES if any(map(_pattern("order", f"for_{side}").search, own))]


def _with_sides_for_suit(text: str) -> str:
    """On appeal the plaintiff may be either side, so it counts only where the court says which."""
    plaintiff: Side | None = "petitioner"
    if "appellant" in text:
        between = r"s?,? (?:(?:herein|is|was|will be|referred to|as|the|original),? ){0,6}"
        pairs = (("appellant", "plaintiff"), ("respondent", "defendant"))
        crossed = (("appellant", "defendant"), ("respondent", "plaintiff"))
        same, swapped = (
            sum(len(re.findall(f"{a}{between}{b}|{b}s? {a}", text)) for a, b in each)
            for each in (pairs, crossed)
        )
        plaintiff = None if same == swapped else _SIDES[swapped > same]
    if plaintiff is None:
        return text
    return text.replace("plaintiff", plaintiff).replace(
        "defendant", _SIDES[plaintiff == "petitioner"]
    )


def _compounded(judgment: Judgment) -> bool:
    """A prosecution that ends because the lender has been paid is no defeat for it."""
    last = max(judgment.operative, default=0)
    closing = _plain(" ".join(s.text for s in judgment.sentences[: last + 1][-_CLOSING:]))
    settled = _pattern("subject", "settled").findall(closing)
    return len(settled) > 1 and _pattern("order", "criminal").search(closing) is not None


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[-–—/()\[\]“”\"‘’]", " ", text.lower()).split())


@cache
def _pattern(table: str, name: str) -> re.Pattern[str]:
    return re.compile(data_file(__file__, "lender")[table][name], re.VERBOSE)


@cache
def _signs(side: Side) -> list[tuple[re.Pattern[str], int, bool]]:
    wording = data_file(__file__, "lender")
    named = wording["sides"][side] + wording["sides"]["number"]
    return [
        (
            re.compile(each["sign"].replace("{side}", named), re.VERBOSE),
            each["weight"],
            each.get("cheque", False),
        )
        for each in wording["signs"]
    ]
