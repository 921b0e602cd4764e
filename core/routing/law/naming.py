"""The one case that a question names, by an id, a file's name or its parties."""

import re
from collections.abc import Callable

from core.routing.law.parts import part_asked, report_cited
from core.routing.message import ParsedMessage
from core.routing.phrases import words

FindCases = Callable[[str], list[str]]

_CODE = re.compile(r"(?<![\w./-])(?=[\w.-]*[^\W\d_])(?=[\w.-]*[\d_-])[^\W_][\w.-]{1,80}(?<![.-])")
_ORDINARY = re.compile(
    r"(?i)\d+(?:st|nd|rd|th|k|l|cr|[a-d])|(?:s|sec|rs|art)\.?\d+\w?|(?:non|co|ex|pre|post|sub)-\w+"
)
"""Words with digits or hyphens that are no file's name."""
_EXTENSION = re.compile(r"(?i)\.(?:pdf|txt|docx|json)$")
_SHAPED_LIKE_AN_ID = re.compile(r"[A-Za-z]+[_-]?\d\w*")
_ASKS_OF_A_CASE = (
    *("cases.brief", "cases.similar", "cases.outcome", "role.arguing"),
    *("role.Facts", "role.Issue", "role.Reasoning", "role.Decision"),
)
_VERSUS = ("v", "vs", "versus")
_CITING = ("cite", "cites", "cited", "citing", "relies", "relied", "followed", "laid", "lay")
_BEFORE_OF = ("state", "union", "bank", "commissioner")
_LONGEST_NAME = 16


def may_name_a_case(message: ParsedMessage) -> bool:
    """Whether a message that reads as something else is worth a look in the library."""
    if len(message.words) <= 25 and report_cited(message.text):
        return True
    cites = part_asked(message.text)[0] in ("precedents", "citing")
    if not (cites or message.has(*_ASKS_OF_A_CASE) or {*_VERSUS, *_CITING} & set(message.words)):
        return False
    of_loans = any(span.kind in ("metric", "field", "defaulted", "value") for span in message.spans)
    unknown = message.within((span.start, span.end) for span in message.strange)
    odd = unknown - message.covered_by("law.", "elsewhere.", "help.")
    coded = re.search(r"[^\W\d_][_-]?\d|\w_\w|\w-(?:case|matter|judgment)\b", message.text)
    brief = len(message.words) <= 25
    # The "B" of "S.B.I. v. Jalan" is no grade.
    of_loans = of_loans and not re.search(r"\b(?:[A-Za-z]\.){2}", message.text)
    return brief and bool(odd or coded) and not (of_loans and not coded) and not message.cites_law


def named_case(
    message: ParsedMessage, content: list[int], find: FindCases, *, one: bool = False
) -> dict[str, str]:
    """A query's `case_id` or `case_name`, or nothing. A name is sought in `content`.

    With `one`, the question is about a single case even though it asks for several.
    """
    if message.case_ids:
        typed = message.case_ids[-1 if "not" in message.words[:3] else 0].id
        return {"case_id": _stored(typed, find) or typed}
    if len(message.words) <= 25 and (report := report_cited(message.text)):
        found = find(report)
        if found or set(_VERSUS).isdisjoint(message.words):
            return {"case_id": found[0]} if len(found) == 1 else {"case_name": report}
        at = message.text.upper().find(report)
        content = [n for n in content if message.tokens[n].start < at]
    codes = [code for code in _CODE.findall(message.text) if not _ORDINARY.fullmatch(code)][:4]
    for code in codes:
        if stored := _stored(_EXTENSION.sub("", code), find):
            return {"case_id": stored}
    if not 0 < len(content) <= _LONGEST_NAME:
        return {}
    parties = _parties(message, content)
    if name := parties or _proper_name(message, content, one):
        found = find(name)
        if len(found) == 1:
            return {"case_id": found[0]}
        if found or parties:
            return {"case_name": name}
    alone = len(content) <= 2 and len(codes) == 1 and _SHAPED_LIKE_AN_ID.fullmatch(codes[0])
    return {"case_id": codes[0]} if alone else {}


def _stored(typed: str, find: FindCases) -> str | None:
    return next((each for each in find(typed) if _bare(each) == _bare(typed)), None)


def _bare(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def _parties(message: ParsedMessage, content: list[int]) -> str:
    """The words on either side of a "v.", unless they are legal terms being compared."""
    tokens = message.tokens
    versus = next((n for n, t in enumerate(tokens) if t.text in _VERSUS and n > content[0]), None)
    if versus is None or set(content) <= message.covered_by("law.term") | {versus}:
        return ""

    def is_named(index: int) -> bool:
        return index in content or (index > 0 and message.text[tokens[index].start].isupper())

    def belongs(index: int) -> bool:
        of = tokens[index].text == "of" and tokens[index - 1].text in _BEFORE_OF
        return is_named(index) or of or tokens[index].text in ("&", "/", "the")

    first = last = versus
    while first > 0 and belongs(first - 1):
        first -= 1
    while last + 1 < len(tokens) and belongs(last + 1):
        last += 1
    named = [index for index in range(first, last + 1) if is_named(index)]
    return message.typed(named[0], named[-1] + 1) if named and named[0] < versus < named[-1] else ""


def _proper_name(message: ParsedMessage, content: list[int], one: bool) -> str:
    """Capitalised words, or words unknown to the vocabulary, where one case is being asked for."""
    tokens = message.tokens
    nouns = (tokens[cue.stop - 1].text for cue in message.cues if cue.name == "cases.noun")
    if any(noun.endswith("s") for noun in nouns) and not (one or message.has("cases.similar")):
        return ""
    known = message.covered_by("law.term", "law.lay")
    odd = [index for index in content if index not in known and tokens[index].kind == "word"]
    odd = odd if any(tokens[index].text not in words("also_a_topic") for index in odd) else []
    capitals = [index for index in odd if index and message.typed(index, index + 1).istitle()]
    name = capitals or (odd if len(content) <= 6 else [])
    if not name or len(content) - len(name) > (3 if capitals else len(name)):
        return ""
    return message.typed(name[0], name[-1] + 1)
