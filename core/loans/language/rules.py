"""The machinery of the grammar: a rule joins a run of neighbouring spans into one.

A pattern lists kinds of span. `kind:name` narrows one, `|` offers a choice, `?` makes an item
optional and `+` repeats it. A rule gets one argument for each item, and may return None to pass.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from core.loans.language.lexicon import BookLexicon
from core.loans.language.spans import Span, at
from core.query import CohortQuery


@dataclass
class Parse:
    """One message as it is being read."""

    text: str
    lexicon: BookLexicon
    last: CohortQuery | None
    spans: list[Span] = field(default_factory=list)
    tagged: list[Span] = field(default_factory=list)
    """Its phrases, filler included, before any rule joined them."""
    said: frozenset[str] = frozenset()
    """The names of its filler: "only", "also", "combined"."""
    notes: list[str] = field(default_factory=list)
    matched: tuple[int, int] = (0, 0)

    def before(self, steps: int = 1) -> Span:
        """The span before those that the present rule matched."""
        return at(self.spans, self.matched[0] - steps)

    def after(self, steps: int = 1) -> Span:
        return at(self.spans, self.matched[1] + steps - 1)

    def all(self, *kinds: str) -> list[Span]:
        return [span for span in self.spans if span.kind in kinds]

    def named(self, kind: str, *names: str) -> list[Span]:
        return [span for span in self.spans if span.kind == kind and span.name in names]

    def typed(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def use(self, *spans: Span) -> None:
        """Take spans out, now that they have their place in the query."""
        used = set(map(id, spans))
        self.spans = [span for span in self.spans if id(span) not in used]

    def index(self, span: Span) -> int:
        return next((n for n, each in enumerate(self.spans) if each is span), -2)

    def beside(self, span: Span, step: int) -> Span:
        return at(self.spans, self.index(span) + step)


Outcome = Span | list[Span] | None
Action = Callable[..., Outcome]


class Rule:
    def __init__(self, pattern: str, action: Action) -> None:
        self.action = action
        self._items = pattern.split()
        self._compiled: re.Pattern[str] | None = None
        self.needs = [
            frozenset(choice.partition(":")[0] for choice in item.rstrip("+").split("|"))
            for item in self._items
            if item[-1] != "?"
        ]

    def apply(self, sentence: Parse) -> None:
        pattern = self._compiled = self._compiled or re.compile("".join(map(_item, self._items)))
        spans, position = sentence.spans, 0
        shape = _shape(spans)
        while found := pattern.search(shape, position):
            edges = [[shape.count("<", 0, end) for end in it] for it in found.regs]
            sentence.matched = first, stop = edges[0][0], edges[0][1]
            arguments: list[Any] = [
                spans[a:b] if item[-1] == "+" else spans[a] if a < b else None
                for item, (a, b) in zip(self._items, edges[1:], strict=True)
            ]
            made = self.action(sentence, *arguments)
            if made is None:
                position = found.start() + 1
                continue
            spans[first:stop] = made = made if isinstance(made, list) else [made]
            shape = _shape(spans)
            # What was made may match again, but fewer spans are always left: so every rule ends.
            passed = max(len(made) - (stop - first) + 1, 0)
            position = len(_shape(spans[: first + passed]))


class Grammar(list[Rule]):
    """Rules, in the order in which they apply."""

    def rule(self, *patterns: str) -> Callable[[Action], Action]:
        def register(action: Action) -> Action:
            self.extend(Rule(pattern, action) for pattern in patterns)
            return action

        return register

    def again(self, times: int) -> None:
        """Repeat the last rule, so that it can work along a list."""
        self.extend(self[-1:] * times)


def reduce(sentence: Parse, rules: Iterable[Rule]) -> None:
    kinds = {span.kind for span in sentence.spans}
    for rule in rules:
        for needed in rule.needs:
            if kinds.isdisjoint(needed):
                break
        else:
            rule.apply(sentence)
            kinds = {span.kind for span in sentence.spans}


def _item(item: str) -> str:
    choices = item.rstrip("?+").split("|")
    one = "|".join(f"<{re.escape(it)}>" if ":" in it else f"<{it}:[^>]*>" for it in choices)
    return f"((?:{one}){item[-1] if item[-1] in '?+' else ''})"


_BRACKETS = str.maketrans("<>", "{}")


def _shape(spans: list[Span]) -> str:
    return "".join([f"<{span.kind}:{span.name.translate(_BRACKETS)}>" for span in spans])
