"""The cases that a judgment cites: "A v. B", with the report that follows it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from core.documents.layout import Layout
from core.law.cases.judgment import Precedent, Sentence
from core.law.cases.parties import VERSUS, Title
from core.law.cases.reading.heading import heading_length
from core.law.cases.reading.stamps import without_stamps
from core.law.cases.reading.words import word_set
from core.law.cases.reports import REPORT, report_key
from core.text.sentences import ABBREVIATIONS, STARTERS, TITLES

NOTE_MARK = "\ue000{}\ue001"
"""Stands for a footnote's mark, with its number, until the note is put in its place."""
_MARKED = re.compile("\ue000([^\ue001]*)\ue001")
_IN_RE = re.compile(r"\b(?:In [Rr]e|IN RE)\b[:.,]? ?(?=[A-Z])")
_CAPITAL_V = re.compile(r"(?<=[a-z]{3}) V\.? (?=[A-Z])")
_ITEM_REACH = 3000
_WORD = re.compile(r"\S+")
_ASIDE = re.compile(r"\((?:supra|infra|para|see|for short|herein|in short)", re.IGNORECASE)
_PROSE = re.compile(r"\b(?:is|was|were|are|has|have|had|granted|held|see|relie[sd])\b")
_REACH = 220
_MOST_WORDS = 18
_TO_REPORT = re.compile(
    r"(?:[\W\d]{0,6}(?:(?:which is |as )?reported (?:in|as|at)|in|case|supra)\b)*"
    r"[^\w;]{0,8}(?:\d{1,2} (?=[(\[]))?"
)
_MOST = 400


def precedents_in(sentences: Sequence[Sentence], own_title: str) -> tuple[Precedent, ...]:
    lines = [sentence.text for sentence in sentences]
    return cited_cases(" ".join(lines[_cause_title(lines) :]), own_title)


def cited_cases(text: str, own_title: str) -> tuple[Precedent, ...]:
    """Each once, in the order of first mention. `text` is the judgment below its cause title."""
    own = Title.of(own_title)
    kept: list[tuple[Title, Precedent]] = []
    for found in _mentions(" ".join(text.split())):
        title = Title.of(found.title)
        if own.second and title.same_as(own) and not found.citation:
            continue
        known = next((n for n, (t, p) in enumerate(kept) if _same(title, found, t, p)), None)
        if known is None:
            kept.append((title, found))
        elif found.citation and not kept[known][1].citation:
            kept[known] = (kept[known][0], kept[known][1].but(citation=found.citation))
        if len(kept) == _MOST:
            break
    return tuple(precedent for _, precedent in kept)


def with_footnotes(layout: Layout) -> str:
    """The text of a layout that was read with `NOTE_MARK`, each footnote in its mark's place."""
    notes: dict[tuple[int | None, str], str] = {}
    key = None
    for row in layout.footnotes:
        start = re.match(r"(\d{1,3})(?!\d)[.)]? ?", row.text)
        if start and (key is None or 0 < int(start[1]) - int(key[1]) < 4 or row.page != key[0]):
            key = (row.page, start[1])
            notes[key] = row.text[start.end() :]
        elif key:
            notes[key] += f" {row.text}"

    def placed(page: int | None, text: str) -> str:
        return _MARKED.sub(lambda mark: f" [{notes.pop((page, mark[1]), '')}] ; ", text)

    rows = without_stamps(layout.rows)
    below = rows[heading_length([_MARKED.sub("", row.text) for row in rows]) :]
    body = [placed(row.page, row.text) for row in below]
    return " ".join([*body, *(f"; {note}" for note in notes.values())])


def _cause_title(lines: Sequence[str]) -> int:
    """How many of the first sentences are the heading, which also names joined appeals."""
    return next((at for at, line in enumerate(lines) if _PROSE.search(line)), 0)


def _same(title: Title, found: Precedent, other: Title, known: Precedent) -> bool:
    if found.citation and known.citation:
        if report_key(found.citation) == report_key(known.citation):
            return True
        years = [int(re.findall(r"\d{4}", f"{p.citation} 0000")[0]) for p in (found, known)]
        return abs(years[0] - years[1]) < 2 and title.same_as(other)
    return title.same_as(other)


def _mentions(text: str) -> Iterator[Precedent]:
    marks = [mark for mark in VERSUS.finditer(text) if not _opens_an_item(text, mark)]
    capitals = [mark for mark in _CAPITAL_V.finditer(text) if _is_no_initial(text, mark)]
    places = sorted([*marks, *capitals, *_IN_RE.finditer(text)], key=lambda mark: mark.start())
    done = 0
    for mark in places:
        first = _first_party(text[max(done, mark.start() - _REACH) : mark.start()])
        after = text[mark.end() : mark.end() + _REACH]
        report = REPORT.search(after)
        second = _second_party(after[: report.start()] if report else after)
        follows = report and _TO_REPORT.fullmatch(after, len(second), report.start())
        citation = " ".join(report[0].split()) if report and follows else None
        done = mark.end() + (report.end() if report and follows else len(second))
        second = _trimmed(second)
        if mark.re is _IN_RE and second:
            yield Precedent(title=f"In re {second}", citation=citation)
        elif first and second:
            yield Precedent(title=f"{first} v. {second}", citation=citation)


def _opens_an_item(text: str, mark: re.Match[str]) -> bool:
    """The fifth item of a list is numbered "v." too."""
    after_a_stop = mark[0] == " v. " and text[mark.start() - 1] in ".;:"
    return (
        after_a_stop
        and " iv. " in text[max(0, mark.start() - _ITEM_REACH) : mark.start()]
        and not REPORT.search(text, mark.end(), mark.end() + 100)
    )


def _is_no_initial(text: str, mark: re.Match[str]) -> bool:
    """A capital "V." parts two names if a report follows, and no other mark does the job."""
    report = REPORT.search(text, mark.end(), mark.end() + 80)
    return report is not None and not VERSUS.search(text, max(0, mark.start() - 50), report.start())


def _first_party(before: str) -> str:
    """The name that ends here, read backwards."""
    words = before.split()
    taken: list[str] = []
    for at in reversed(range(len(words))[-_MOST_WORDS:]):
        word = words[at]
        bare = word.strip("“”\"‘’'([").rstrip(",:")
        if taken and _ends_clause(word, taken[0]):
            break
        if bare.lower() in word_set("precedents", "before") or not _in_a_name(word, taken):
            break
        # "On the authority of" leads up to a name, and "Steel Authority of" is part of one.
        if bare.lower() == "of" and at and words[at - 1].lower() in word_set("precedents", "of"):
            in_a_name = at > 1 and words[at - 1].istitle() and words[at - 2].istitle()
            if not in_a_name or words[at - 2] == "The":
                break
        taken.insert(0, word)
        if word[0] in '“"‘[' or (word[0] == "(" and ")" not in "".join(taken)):
            break
    while taken and not _is_proper(taken[0]):
        taken.pop(0)
    return _trimmed(" ".join(taken).lstrip("“\"‘'[(:"))


def _second_party(after: str) -> str:
    """The name that starts here, as a prefix of the text."""
    words = list(_WORD.finditer(after))[:_MOST_WORDS]
    end = 0
    for at, found in enumerate(words):
        word, following = found[0], words[at + 1][0] if at + 1 < len(words) else ""
        if VERSUS.fullmatch(f" {word} "):
            # The next case has begun, and its first party was taken for part of this one.
            return re.split(r",| and (?!(?i:an|or|oth))", after[:end])[0]
        if word[0] == "[" or _ASIDE.match(word) or not _in_a_name(word, [w[0] for w in words[:at]]):
            break
        if at and word.lower().strip(",:") in word_set("precedents", "after"):
            break
        if _is_proper(word) or word.lower().strip(".,;)’”") in word_set("precedents", "endings"):
            end = found.end()
        if _ends_clause(word, following) or word[-1] in '”’"':
            break
        if word[-1] == "," and not (following[:1].isupper() or following == "&"):
            break
    return after[:end]


def _ends_clause(word: str, following: str) -> bool:
    if word.rstrip("”’\"'")[-1:] in (";", ":", "]", "?") or word.lower().startswith("(supra"):
        return True
    stem = word.rstrip("”’\"')")
    if not stem.endswith("."):
        return False
    if following.lower().strip(",") in STARTERS - {"and", "by"}:
        return True
    stem = stem.strip("(.").lower()
    short = TITLES | ABBREVIATIONS
    return len(stem) > 5 and "." not in stem and stem not in short | word_set("precedents", "short")


def _in_a_name(word: str, others: Sequence[str]) -> bool:
    bare = word.strip("“”\"‘’'()[],.;:").lower()
    if _is_proper(word):
        return not re.search(r"\d{3}", word)
    return bare in _small_words() or (bool(others) and word in "&@-–.,")


def _small_words() -> Iterable[str]:
    return word_set("precedents", "within") | word_set("precedents", "endings")


def _is_proper(word: str) -> bool:
    return bool(re.match(r"[“\"‘'(\[]*(?:[A-Z]|m/s|\d{1,2}[A-Za-z]{1,2}\b)", word))


def _trimmed(name: str) -> str:
    name = re.sub(r"(?:[’']s)?[\s,;:“”\"‘’'(\[\]-]*$", "", name)
    if name.count(")") > name.count("("):
        name = name.replace(")", "", 1) if not name.endswith(")") else name[:-1]
    name = re.sub(r"(?<=[A-Za-z]{4})(?<!Corp)(?<!Corpn)\.$|(?<=\.)\.$", "", name)
    return name if re.search(r"[A-Za-z]{2}|[A-Z]\.", name) else ""
