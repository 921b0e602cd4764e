"""The phrases that tell one route from another, and those of an application for credit."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from core.loans.model.semantic import Column, DerivedDimension, SemanticModel
from core.query import Scalar
from core.routing.phrases import Phrases, vocabulary
from core.routing.spelling import Speller
from core.routing.tokens import tokenise
from core.text.amounts import CURRENCIES, SCALES, YEARLY_SCALES

_SPAN_FILES = ("loans", "grammar")
_INFLECTED = re.compile(r"(\w{4,})(?:ed|ing)")
_MOST_VALUES = 2000
"""Of one dimension. A column with more holds identifiers, not words that people type."""
_GRADES = {
    "grade": tuple("ABCDEFG"),
    "sub_grade": tuple(f"{letter}{step}" for letter in "ABCDEFG" for step in range(1, 6)),
}


class Meaning(NamedTuple):
    kind: str
    name: str
    values: tuple[Scalar, ...] = ()
    """For the kind `value`, whose `name` is a dimension."""


class Lexicon:
    def __init__(self, model: SemanticModel | None) -> None:
        self.model = model
        self.has_book = model is not None
        self.currency = model.currency if model else None
        columns = [it for it in model.columns if not it.internal] if model else []
        self._numbers = [it.name for it in columns if it.type == "number" and it.name != "term"]
        listed: tuple[Column | DerivedDimension, ...] = (
            *columns,
            *(model.derived if model else ()),
        )
        self._held = {
            it.name: it.values for it in listed if it.values and it.name not in self._numbers
        }
        self._spellings: dict[tuple[str, Scalar], tuple[Scalar, ...]] = {}
        meanings = built_in() | dict(self._book_phrases())
        self.spans = Phrases(meanings)
        self.topics = _topics()
        telling = {phrase for phrase, meaning in meanings.items() if meaning.kind != "filler"}
        self.speller = Speller(telling, self.topics.words(), self.spans.words())

    def values_of(self, dimension: str) -> tuple[Scalar, ...]:
        """What the book holds, or for want of that, what any book might."""
        usual = _GRADES.get(dimension) or vocabulary("values").get(dimension, ())
        return self._held.get(dimension) or tuple(_typed(value) for value in usual)

    def spelled(self, dimension: str, value: Scalar) -> tuple[Scalar, ...]:
        """A built-in value as the book has it: "Late" may be two statuses, "TX" may be "Texas"."""
        return self._spellings.get((dimension, value), (value,))

    def is_an_idle_verb(self, word: str) -> bool:
        """Whether a word is the -ed or -ing form of filler, as "wondered" is."""
        if not (form := _INFLECTED.fullmatch(word)):
            return False
        meanings = (
            self.spans.meanings.get(stem) for stem in (form[1], f"{form[1]}e", form[1][:-1])
        )
        return any(
            each and each.kind == "filler" and each.name in ("plain", "request")
            for each in meanings
        )

    def holders_of(self, value: str) -> dict[str, Scalar]:
        """The dimensions that hold a value, in any letter case, each with its own spelling."""
        return self._holders.get(value.casefold(), {})

    @cached_property
    def _holders(self) -> dict[str, dict[str, Scalar]]:
        holders: dict[str, dict[str, Scalar]] = defaultdict(dict)
        for dimension, values in self._held.items():
            for value in values:
                holders[str(value).casefold()][dimension] = value
        return dict(holders)

    def _book_phrases(self) -> Iterator[tuple[str, Meaning]]:
        usual = built_in()
        own: dict[tuple[str, Scalar], list[Scalar]] = defaultdict(list)
        for name in self._numbers:
            if _is_free(phrase := phrase_of(name)):
                yield phrase, Meaning("field", name)
        for dimension, values in self._held.items():
            if _is_free(phrase := phrase_of(dimension)) and not dimension.endswith("_band"):
                yield phrase, Meaning("dimension", dimension)
            if dimension in ("month", "quarter") or dimension.endswith("_band"):
                continue
            for value in values[:_MOST_VALUES]:
                if not isinstance(value, str) or len(phrase := phrase_of(value)) < 3:
                    continue
                known = usual.get(phrase) or usual.get(phrase_of(value.partition("(")[0]))
                if known and known[:2] == ("value", dimension) and known.values[0] not in values:
                    own[dimension, known.values[0]].append(value)
                if _is_free(phrase) and phrase not in ("none", "other") and phrase[0].isalpha():
                    yield phrase, Meaning("value", dimension, (value,))
        self._spellings = {key: tuple(values) for key, values in own.items()}


def phrase_of(name: str) -> str:
    return " ".join(token.text for token in tokenise(name))


def _is_free(phrase: str) -> bool:
    """A book may claim a new phrase, or one that is otherwise known only as missing."""
    known = built_in().get(phrase)
    return bool(phrase) and (known is None or known.kind == "condition")


def _typed(value: str) -> Scalar:
    return int(value) if value.isdigit() else value


@cache
def built_in() -> dict[str, Meaning]:
    """Where two entries share a phrase, the more telling one is added later and wins."""
    meanings: dict[str, Meaning] = {}
    for file in ("filler", *reversed(_SPAN_FILES)):
        if file == "grammar":
            meanings |= _amount_words()
        for kind, entries in vocabulary(file).items():
            for name, phrases in reversed(entries.items()):
                meanings |= dict.fromkeys(phrases, Meaning(kind, name))
    for dimension, entries in vocabulary("values").items():
        for value, phrases in entries.items():
            meanings |= dict.fromkeys(phrases, Meaning("value", dimension, (_typed(value),)))
    return meanings


def _amount_words() -> dict[str, Meaning]:
    return (
        {phrase_of(word): Meaning("currency", code) for word, code in CURRENCIES.items()}
        | {word: Meaning("scale", str(scale)) for word, scale in SCALES.items()}
        | dict.fromkeys(YEARLY_SCALES, Meaning("unit", "lakhs_a_year"))
    )


@cache
def _topics() -> Phrases[tuple[str, ...]]:
    cues: dict[str, tuple[str, ...]] = {}
    for file in ("topics", "legal_frames"):
        for table, entries in vocabulary(file).items():
            for key, phrases in entries.items():
                name = f"{table}.{key}"
                for phrase in phrases:
                    cues[phrase] = (*cues.get(phrase, ()), name)
    return Phrases(cues)
