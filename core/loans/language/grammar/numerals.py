"""Numbers in words."""

from dataclasses import replace

from core.loans.language.rules import Grammar, Outcome, Parse
from core.loans.language.spans import Limits, Quantity, Span, joined

GRAMMAR = Grammar()
rule = GRAMMAR.rule


@rule("numeral+")
def number_in_words(s: Parse, words: list[Span]) -> Outcome:
    if "figure" in s.text[words[-1].end :][:9]:
        least = Quantity(10 ** (min(int(words[-1].name), 12) - 1), "money")  # "six figures"
        return joined("limits", "", Limits(((">=", least),)), *words)
    counts = s.after().kind in ("scale", "grain", "share", "number_column", "onward")
    if words[0].name == "1" and not counts and s.before().kind not in ("bound", "top"):
        return joined("rows", "one", None, *words)  # "which one", "the 60 month one"
    return joined("number", "", Quantity(sum(int(word.name) for word in words)), *words)


@rule("portion")
def percent_in_words(s: Parse, word: Span) -> Outcome:
    """ "More than a third of"."""
    if s.before().kind != "bound":
        return word.but(kind="unknown")
    if s.after().kind != "edge" and word.text.split()[-1] not in (
        "third",
        "fourth",
        "fifth",
        "tenth",
    ):
        s.after().lead = ("of", *s.after().lead)
    return joined("number", "", Quantity(float(word.name), "percent"), word)


@rule("number scale", "number share:percent")
def scaled(s: Parse, number: Span, word: Span) -> Outcome:
    quantity = number.value
    if word.kind == "share":
        spelled = not word.lead and not quantity.unit and not quantity.plain
        return (
            joined("number", "", replace(quantity, unit="percent"), number, word)
            if spelled
            else None
        )
    scale = int(word.name)
    scaled = Quantity(quantity.value * scale, "money" if scale > 100 else "", scale)
    return joined("number", "", scaled, number, word)
