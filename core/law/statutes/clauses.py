"""A provision's text as a tree of sub-sections, clauses, provisos and explanations.

>>> clause = parse_clauses(provision.text).find("(1)(c)")
>>> clause.with_lead_in()
'(1) Subject to … namely:— … (c) any action to foreclose …'
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from core.law.statutes.numbering import FIRST_LABELS, comes_later, comes_next, style_of

Span = tuple[int, int]
ClauseKind = Literal["clause", "proviso", "explanation", "exception", "illustration", "words"]

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_LINE = re.compile(r"\S(?:.*\S)?")
_LABEL = re.compile(r"\( ?(\d{1,3}-?[A-Z]{0,3}|[a-z]{1,6}|[A-Z]{1,4}) ?\)|([a-z]|[ivx]{2,5})[.)] ")
_RUN_ON = re.compile(r"(?<=[:;.] )(?=Provided,? (?:that|further|also)\b|Explanation ?\w{0,3}\.?—)")
_HEADWORD = re.compile(
    r"(?P<proviso>Provided\b)|(?P<illustration>Illustrations?\b)"
    r"|(?:(?P<explanation>Explanation)|(?P<exception>Exception))\b ?(?P<number>\d+|[IVX]+\b)?"
)
_ENDS_AN_ITEM = re.compile(r"(?:[.;]|[;,] ?(?:and|or))[\]\"”]?$")
_PART = re.compile(
    rf"(?i)\((?P<label>\w+)\)|(?:(?P<ordinal>{'|'.join(_ORDINALS)}) )?(?P<proviso>proviso)"
    r"|(?P<aside>explanation|exception)(?: (?P<number>\d+|[ivx]+)\b)?"
)
_ROMAN_NUMBERS = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "v": "5", "vi": "6"}


@dataclass(eq=False)
class Clause:
    """A part of a provision. The root is the provision itself, and `words` is unnumbered text."""

    source: str = field(repr=False)
    """The whole provision's text, into which the spans point."""
    kind: ClauseKind
    label: str
    """Without brackets: "3A", "b". An Explanation's is its number."""
    own: Span
    """Its words down to its first child."""
    parent: "Clause | None" = field(default=None, repr=False)
    children: list["Clause"] = field(default_factory=list, repr=False)
    style: str = ""

    @property
    def span(self) -> Span:
        return self.own[0], self.children[-1].span[1] if self.children else self.own[1]

    @property
    def text(self) -> str:
        return self.source[slice(*self.span)]

    @property
    def own_text(self) -> str:
        return self.source[slice(*self.own)]

    @property
    def root(self) -> "Clause":
        return self.parent.root if self.parent else self

    @property
    def is_subsection(self) -> bool:
        return self.style == "number" and self.parent is not None and self.parent.parent is None

    @property
    def path(self) -> str:
        """As it is cited after the provision's number: "(3A)", "(1) second proviso (b)"."""
        if self.parent is None:
            return ""
        above = self.parent.path
        if self.kind == "words":
            return above
        if self.kind == "clause":
            return f"{above}{' ' * (above[-1:] not in ')')}({self.label})"
        if self.kind == "proviso":
            provisos = [child for child in self.parent.children if child.kind == "proviso"]
            place = provisos.index(self)
            several = len(provisos) > 1 and place < len(_ORDINALS)
            return f"{above} {_ORDINALS[place]} proviso" if several else f"{above} proviso"
        return f"{above} {self.kind.capitalize()} {self.label}".rstrip()

    def walk(self) -> Iterator["Clause"]:
        """Itself and all beneath it, in the order of the text."""
        yield self
        for child in self.children:
            yield from child.walk()

    def ancestors(self) -> Iterator["Clause"]:
        """Nearest first."""
        if self.parent:
            yield self.parent
            yield from self.parent.ancestors()

    def at(self, position: int) -> "Clause":
        """The innermost clause that holds a position of the text."""
        child = next((c for c in reversed(self.children) if c.own[0] <= position), None)
        return child.at(position) if child else self

    def find(self, part: str) -> "Clause | None":
        """By a path, or as lawyers write one: "(1)(a)", "proviso (b)", "(2) Explanation 1"."""
        steps = list(_PART.finditer(part))
        clause: Clause | None = self if steps else None
        for step in steps:
            clause = clause and clause._nearest(step)
        return clause

    def lead_ins(self) -> list["Clause"]:
        """Those above it whose words govern it, outermost first."""
        return [above for above in self.ancestors() if above.own_text][::-1]

    def closing_words(self) -> list["Clause"]:
        """What finishes the sentence after the list that it is in: "shall be punished with…"."""
        return [
            after
            for item in (self, *self.ancestors())
            if item.parent and item.kind == "clause" and not item.is_subsection
            for after in item.parent.children
            if after.kind == "words" and after.own[0] > item.own[0]
        ]

    def qualifiers(self) -> list["Clause"]:
        """The provisos and Exceptions to it, or to a clause that it is part of."""
        line = [self, *self.ancestors()]
        found = {child for above in line for child in above.children if child not in line}
        found.update(below for below in self.walk() if below is not self)
        found.update(below for below in self.root.walk() if below.kind == "exception")
        kept = (c for c in found if c.kind in ("proviso", "exception") and c.own[0] > self.own[0])
        return sorted(kept, key=lambda clause: clause.own)

    def with_lead_in(self) -> str:
        """Its text between the words that govern it. "…" marks what is left out."""
        spans = [above.own for above in self.lead_ins()]
        spans += [self.span, *(after.own for after in self.closing_words())]
        return " … ".join(self.source[start:end] for start, end in joined(self.source, spans))

    def _nearest(self, step: re.Match[str]) -> "Clause | None":
        """Breadth first, as "section 138(b)" is how clause (b) of its proviso is cited."""
        level = self.children
        while level:
            if step["proviso"]:
                place = _ORDINALS.index((step["ordinal"] or "first").lower())
                found = [clause for clause in level if clause.kind == "proviso"][place:]
            elif step["aside"]:
                number = _arabic(step["number"] or "")
                found = [c for c in level if c.kind == step["aside"].lower()]
                found = [c for c in found if number in ("", _arabic(c.label))]
            else:
                found = [c for c in level if c.kind == "clause"]
                exact = [c for c in found if c.label == step["label"]]
                found = exact or [c for c in found if c.label.lower() == step["label"].lower()]
            if found:
                return found[0]
            level = [c for above in level if above.kind != "illustration" for c in above.children]
        return None


def joined(text: str, spans: list[Span]) -> list[Span]:
    """In order, with those that overlap or have only white space between them made one."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and not text[merged[-1][1] : start].strip():
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


@lru_cache(maxsize=1024)
def parse_clauses(text: str) -> Clause:
    """The result is shared between callers, so none may change it."""
    pieces = list(_pieces(text))
    start = pieces[0].own[0] if pieces else 0
    root = last = Clause(text, "words", "", (start, start))
    if pieces and pieces[0].kind == "words":
        root.own = pieces.pop(0).own
    for place, piece in enumerate(pieces):
        following = next((p.label for p in pieces[place + 1 : place + 4] if p.kind == "clause"), "")
        piece.parent = _parent_of(piece, last, following)
        piece.parent.children.append(piece)
        last = piece
    _lift_endings(root)
    return root


def _pieces(text: str) -> Iterator[Clause]:
    for line in _LINE.finditer(text):
        start = line.start()
        for words in _RUN_ON.split(line[0]):
            end = start + len(words.rstrip())
            yield from _labelled(text, start, end)
            start += len(words)


def _labelled(text: str, start: int, end: int) -> Iterator[Clause]:
    """A line may open two clauses, as "(1) (a) The…" does."""
    while label := _LABEL.match(text, start, end):
        name = (label[1] or label[2]).replace("-", "")
        rest = end - len(text[label.end() : end].lstrip())
        inner = _LABEL.match(text, rest, end)
        if not (inner and inner[1] in FIRST_LABELS):
            yield Clause(text, "clause", name, (start, end))
            return
        yield Clause(text, "clause", name, (start, label.end()))
        start = rest
    head = _HEADWORD.match(text, start, end)
    kinds: tuple[ClauseKind, ...] = ("proviso", "explanation", "exception", "illustration")
    met = [kind for kind in kinds if head and head[kind]]
    yield Clause(text, met[0] if met else "words", (head and head["number"]) or "", (start, end))


def _parent_of(piece: Clause, last: Clause, following: str) -> Clause:
    """What follows a list goes under its last item for now. `_lift_endings` moves it up."""
    line = [last, *last.ancestors()]
    if piece.kind == "clause":
        return _list_of(piece, line, following)
    if piece.kind == "words":
        return last.parent if last.kind == "words" and last.parent else last
    if piece.kind in ("illustration", "exception"):
        return next((clause for clause in line if clause.is_subsection), line[-1])
    same = next((clause for clause in line if clause.kind == piece.kind), None)
    further = piece.kind == "explanation" or not piece.own_text.startswith("Provided that")
    if same and same.parent and (further or same is last):
        return same.parent
    asides = [n for n, clause in enumerate(line) if clause.kind in ("explanation", "illustration")]
    outside = line[asides[-1] + 1 :] if asides else line
    return next((clause for clause in outside if clause.kind == "clause"), line[-1])


def _list_of(piece: Clause, line: list[Clause], following: str) -> Clause:
    """The clause whose list this item goes on with, or else the one that it opens a list under."""
    last, items = line[0], [clause for clause in line if clause.kind == "clause"]
    if piece.label == "1" and any(item.label.startswith("k") for item in items):
        piece.label = "1" if following == "2" else "l"  # a common misprint
    piece.style = style_of(piece.label)
    # "(i)" after "(h)" is a letter, unless "(ii)" comes next.
    opens = piece.label in FIRST_LABELS and (piece.label != "i" or following == "ii")
    for fits in () if opens else (comes_next, comes_later):
        for item in items:
            skips_to_i = piece.label == "i" and fits is comes_later
            if item.parent and fits(item.style, item.label, piece.label) and not skips_to_i:
                piece.style = item.style
                return item.parent
    finished = _ENDS_AN_ITEM.search(last.own_text) and last.kind != "illustration"
    if piece.style == "number" and finished and not any(item.is_subsection for item in items):
        return line[-1]
    sibling = next((item for item in items if item.style == piece.style), None)
    return sibling.parent if sibling and sibling.parent and finished else last


def _lift_endings(clause: Clause) -> None:
    """Provisos and closing words after the last item of a list belong to the whole list."""
    for child in clause.children:
        _lift_endings(child)
    last = next((c for c in reversed(clause.children) if c.kind in ("clause", "proviso")), None)
    if last is None or last.is_subsection:
        return
    lifted: list[Clause] = []
    while last.children and _ends_the_list(last.children[-1], last):
        lifted.insert(0, last.children.pop())
    for ending in lifted:
        ending.parent = clause
    clause.children = sorted([*clause.children, *lifted], key=lambda child: child.own)


def _ends_the_list(ending: Clause, item: Clause) -> bool:
    if item.kind == "proviso":
        return ending.kind in ("proviso", "explanation")
    if ending.kind == "words":
        has_own_list = any(child.kind == "clause" for child in item.children)
        return not has_own_list and not item.own_text.endswith(("—", ":"))
    return ending.kind != "clause"


def _arabic(number: str) -> str:
    return _ROMAN_NUMBERS.get(number.lower(), number)
