"""The `key=value` arguments of an application, where a slip must be passed on and not mended."""

import re

from core.credit.model.fields import MONTHLY_INCOME, FieldSet
from core.query import Scalar
from core.routing.tagging.spans import EDGE, TaggedSpan, at, joined, whole

COLUMNS = {"state": "addr_state", "verification": "verification_status"}
"""Where an application's field is not named as the book's dimension is."""
_KEY = re.compile(r"[^\W\d][\w-]{0,40}(?=\"?\s*$)")
_VALUE = re.compile(r'[ ]*(?:"([^"\n]{0,80})"|([^\s,;]{1,80}))')


def read_pairs(spans: list[TaggedSpan], text: str, fields: FieldSet) -> dict[str, Scalar]:
    """Returns, as typed, each pair whose key or value is not understood, and blanks its spans.

    The others stay for the usual readers, with their keys marked as labels.
    """
    typed: dict[str, Scalar] = {}
    for index, span in enumerate(spans):
        label, given = at(spans, index - 1), at(spans, index + 1)
        if span.text not in ("=", ":") or given is EDGE:
            continue
        key = _KEY.search(text, max(0, span.start - 44), span.start)
        value = _VALUE.match(text, span.end)
        if not (key and value):
            continue
        if label.text in ("months", "years", "yrs") and given.quantity:
            spans[index - 1] = joined([label], "field", "term")
            continue
        # A colon is also plain punctuation, so it only vouches for a key that is known.
        if span.text == ":" and not (label.kind in ("field", "dimension") and given.kind == "word"):
            continue
        name = _field_of(label, key[0], fields)
        whole_value = not text[given.end : given.end + 1].isalnum()
        if name and whole_value and _is_understood(name, given, fields):
            spans[index - 1] = joined([label], "field" if given.quantity else "filler", name)
            continue
        number = given.quantity if whole_value else None
        typed[name or key[0]] = whole(number.number) if number else value[1] or value[2] or ""
        for n in range(max(0, index - 6), min(len(spans), index + 8)):
            if spans[n].end > key.start() and spans[n].start < value.end():
                spans[n] = joined([spans[n]], "mark")
    return typed


def _field_of(label: TaggedSpan, key: str, fields: FieldSet) -> str | None:
    length = label.end - label.start
    if length <= len(key) and (field := fields.called(key)):
        return MONTHLY_INCOME if fields.is_monthly_income(key) else field.name
    names_one = label.kind in ("field", "dimension", "hint", "lead") and not label.respelled
    return COLUMNS.get(label.name, label.name) if names_one and length >= len(key) else None


def _is_understood(name: str, given: TaggedSpan, fields: FieldSet) -> bool:
    if given.quantity:
        return name not in fields.by_name or fields[name].unit != "choice"
    return given.kind == "value" and COLUMNS.get(given.name, given.name) in (name, f"sub_{name}")
