"""The words of an application that only the loaded book, or a policy, gives a meaning to."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from core.credit.model import barred
from core.credit.model.fields import NEW_TO_CREDIT, Field, FieldSet, field_of
from core.loans.model.roles import roles
from core.loans.model.semantic import Column, SemanticModel
from core.query import Scalar
from core.routing.lexicon import Lexicon, built_in, phrase_of
from core.routing.phrases import Phrases, words
from core.routing.tagging.fields import FIELDS
from core.routing.tokens import MessageToken, singular

_FOR_THE_POLICY = ("obligations", "dpd", "overdue", "ltv", "security_value")
_NEVER_TYPED = ("funded_amnt", "state", "year", "ntc", "monthly_inc")
_LINKS = (":", "=", "is", "-", '"', "of", "as", "was")
_ARTICLES = ("a", "an")
_SELF_EVIDENT = ("condition", "value", "hint")
_CLAUSE_ENDS = frozenset(",.;\n?")


class Mention(NamedTuple):
    """A stretch of the text that is a numeric field's name, or else a field's value.

    With no field, it is words that must not be read at all.
    """

    start: int
    end: int
    field: str
    value: Scalar | None = None


class OwnWords:
    def __init__(self, lexicon: Lexicon) -> None:
        model, self._usual = lexicon.model, lexicon.spans
        columns = [it for it in model.columns if _may_be_stated(it)] if model else []
        own = [(field_of(it, model), it) for it in columns if model]
        self.fields = FieldSet(field for field, _ in own)
        self.monthly_median = _monthly_median(model)
        term = model.column("term") if model else None
        self.longest_term = (term.high if term else None) or 0
        labels: dict[str, Field] = {}
        for field in (*(it for it, _ in own), *(self.fields[name] for name in _FOR_THE_POLICY)):
            classic = field.name in FIELDS and field.name not in (*_FOR_THE_POLICY, "age")
            for phrase in map(phrase_of, (field.heading or "", field.name, *field.words)):
                if phrase and not (classic and _is_usual(phrase)):
                    labels.setdefault(phrase, field)
                if "yes" in field.spellings and (bare := re.sub("^(has|is) ", "", phrase)):
                    labels.setdefault(bare, field)
        self._labels = Phrases(labels)
        self.names = Phrases({phrase_of(word): it for word, it in self.fields.spellings.items()})
        """Every field by its every name, the usual ones too."""
        self._values = {
            f.name: Phrases(dict(_spelled(f, it))) for f, it in own if f.unit == "choice"
        }
        holders: dict[str, list[tuple[str, Scalar]]] = defaultdict(list)
        for name, values in self._values.items():
            for phrase, value in values.meanings.items():
                if _speaks_for_itself(phrase, name):
                    holders[phrase].append((name, value))
        alone = {phrase: held[0] for phrase, held in holders.items() if len(held) == 1}
        no_history = map(phrase_of, (*roles()["ntc"].words, *words("no_credit_history")))
        alone |= {it: ("fico", int(NEW_TO_CREDIT)) for it in no_history if it != "thin file"}
        self._alone = Phrases(alone)

    def mentions(self, tokens: list[MessageToken]) -> Iterator[Mention]:
        first = 0
        while first < len(tokens):
            found = max(self._at(tokens, first), key=lambda it: it[0], default=None)
            usual = [n for n, it in self._usual.at(tokens, first) if it.kind == "field"]
            if found and found[0] >= max(usual, default=0):
                yield Mention(tokens[first].start, tokens[found[0] - 1].end, found[1], found[2])
                first = found[0]
            else:
                first = max(usual, default=first + 1)

    def value_at(
        self, name: str, tokens: list[MessageToken], first: int
    ) -> tuple[int, Scalar] | None:
        found = self._values[name].at(tokens, first) if name in self._values else []
        return found[-1] if found else None

    def _at(
        self, tokens: list[MessageToken], first: int
    ) -> Iterator[tuple[int, str, Scalar | None]]:
        """Each reading that starts at a token, with where it stops."""
        earlier = [it.text for it in tokens[max(first - 2, 0) : first] if it.text not in _ARTICLES]
        before = earlier[-1] if earlier else ""
        stating = words("having") | words("lacking")  # "has a guarantor", "no guarantor"
        for stop, field in self._labels.at(tokens, first):
            start = stop
            while start < len(tokens) and tokens[start].text in _LINKS:
                start += 1
            if field.unit != "choice":
                yield from _of_a_number(field, tokens, first, stop)
            elif value := self.value_at(field.name, tokens, start):
                # "Grade B or C" and "sub-grade B2" are the tagger's to read.
                if field.name not in ("grade", "sub_grade") or len(str(value[1])) > 1:
                    yield value[0], field.name, value[1]
            elif "yes" in field.spellings and {before, tokens[first].text} & stating:
                yield (
                    stop,
                    field.name,
                    field.spellings["no" if before in words("lacking") else "yes"],
                )
        if before not in (*words("lacking"), "non") and not _is_replaced(tokens, first):
            for stop, (name, held) in self._alone.at(tokens, first):
                yield stop, name, held


def _of_a_number(
    field: Field, tokens: list[MessageToken], first: int, stop: int
) -> Iterator[tuple[int, str, Scalar | None]]:
    near = tokens[max(first - 4, 0) : stop + 4]
    if field.name in ("dpd", "overdue") and not words("in_the_past").isdisjoint(
        _clause_around(tokens, first, stop)
    ):
        yield stop, "", None  # "90 DPD two years ago" is no current arrear
        return
    after = [it.text for it in tokens[stop : stop + 2]]
    nil = next((n for n, word in enumerate(after) if word in ("nil", "none")), None)
    if first and tokens[first - 1].text in ("no", "nil"):
        yield stop, field.name, 0
    elif nil is not None and set(after[:nil]) <= set(_LINKS):
        yield stop + nil + 1, field.name, 0
    elif any(it.kind == "number" for it in near):
        yield stop, field.name, None


def _clause_around(tokens: list[MessageToken], first: int, stop: int) -> Iterator[str]:
    for side in (reversed(tokens[max(first - 5, 0) : first]), tokens[stop : stop + 5]):
        for token in side:
            if token.text in _CLAUSE_ENDS:
                break
            yield token.text


def _is_replaced(tokens: list[MessageToken], first: int) -> bool:
    return [it.text for it in tokens[max(first - 2, 0) : first]] in (
        ["instead", "of"],
        ["rather", "than"],
    )


def _is_usual(phrase: str) -> bool:
    return phrase in built_in() or " ".join(map(singular, phrase.split())) in built_in()


def _may_be_stated(column: Column) -> bool:
    known = column.kind == "fact" and not column.internal and column.role not in _NEVER_TYPED
    values = column.values if column.type != "number" else ()
    protected = barred.protected_trait(column.heading or column.name, values)
    return known and column.type not in ("id", "date") and not protected


def _spelled(field: Field, column: Column) -> Iterator[tuple[str, Scalar]]:
    yield from ((phrase_of(said), meant) for said, meant in field.spellings.items())
    yield from ((phrase_of(str(value)), str(value)) for value in column.values)


def _speaks_for_itself(phrase: str, name: str) -> bool:
    """ "Two Wheeler" needs no label, as "Other", "Yes" and "3" do."""
    usual = built_in().get(phrase)
    if usual and usual.kind == "value" and name.startswith(usual.name):
        return False  # the tagger reads it, with its context
    if name in ("grade", "sub_grade") or phrase in words("needs_a_label"):
        return False
    long_enough = len(phrase) >= (2 if name == "product" else 3)
    return long_enough and not phrase.isdigit() and (not usual or usual.kind in _SELF_EVIDENT)


def _monthly_median(model: SemanticModel | None) -> float | None:
    return model.by_name["monthly_inc"].median if model and model.has("monthly_inc") else None


@lru_cache(maxsize=2)
def own_words(lexicon: Lexicon) -> OwnWords:
    return OwnWords(lexicon)
