"""The words of roll rates, vintage curves and ECL, which give numbers meanings of their own."""

from core.loans.language.rules import Grammar, Outcome, Parse
from core.loans.language.spans import Span, joined
from core.query.analyses import BUCKETS

GRAMMAR = Grammar()
rule = GRAMMAR.rule
ROLLING = ("roll", "rolled", "forward", "back", "cured", "stayed")
_BY_UPPER_EDGE = dict(zip((0, 30, 60, 90, 180, 365), BUCKETS, strict=False))
_BY_NAME = {
    **{"sma-0": BUCKETS[1:2], "sma-1": BUCKETS[2:3], "sma-2": BUCKETS[3:4], "npa": BUCKETS[4:]},
    **dict.fromkeys(("standard", "current", "regular", "performing"), BUCKETS[:1]),
    **dict.fromkeys(("closed", "repaid", "fully paid"), ("closed",)),
    **dict.fromkeys(("written off", "charged off", "defaulted"), ("written off",)),
    "delinquent": BUCKETS[1:],
    "sma": BUCKETS[1:4],
}
_STAGES = {"1": BUCKETS[:2], "2": BUCKETS[2:4], "3": BUCKETS[4:]}
_BUCKET_WORDS = "number_column:dpd|column:dpd_bucket|grain:day|band"
_ASSUMED = {"lgd": "lgd", "default_rate": "pd", "defaulted": "pd", "npa": "pd", "slippage": "pd"}


def _rolls(s: Parse) -> bool:
    return bool(s.named("analysis", *ROLLING) or (s.last and s.last.analysis == "roll"))


@rule("step:change")
def moved_between_buckets(s: Parse, word: Span) -> Outcome:
    buckets = s.named("value", "dpd_bucket", "sma_class", "asset_class")
    verb = word.text in ("moved", "move", "movement", "shifted", "fell", "went from", "gone from")
    moved = verb and s.lexicon.model.snapshots and buckets and not s.all("measure", "by")
    moved = moved or (word.text in ("moved", "move") and s.lexicon.model.snapshots and buckets)
    return word.but(kind="analysis", name="rolled") if moved else None


@rule("segment:slipped")
def slipped_from_a_bucket(s: Parse, word: Span) -> Outcome:
    if not (s.after().led_by("from") or s.after().kind == "to") or s.after().kind == "period":
        return None
    if s.after().kind not in ("value", "number", "when", "to"):
        return None
    return word.but(kind="analysis", name="rolled")


@rule("number dash number", "number onward:}=|onward:worse number?", "bound:} number number?")
def range_of_buckets(s: Parse, first: Span, second: Span, third: Span | None) -> Outcome:
    if not _rolls(s):
        return None
    edges = list(_BY_UPPER_EDGE)
    low = (second if first.kind == "bound" else first).value.value // 30 * 30
    closed = second.kind == "dash" and third is not None
    high = third.value.value if closed and third else None
    if low not in edges or (high is not None and high not in edges):
        return None
    held = BUCKETS[edges.index(low) + 1 : None if high is None else edges.index(high) + 1]
    made = joined("bucket", "", held, first, second, third if closed else None)
    return [made, third] if third and not closed else made


@rule("value|segment|number|when:this")
def one_bucket(s: Parse, word: Span) -> Outcome:
    if not _rolls(s):
        return None
    held: tuple[str, ...] | None = None
    if word.kind == "number":
        named = word.value.unit in ("", "day") and s.before().kind not in ("top", "column")
        held = (
            (_BY_UPPER_EDGE[word.value.value],)
            if named and word.value.value in _BY_UPPER_EDGE
            else None
        )
    elif word.kind != "value":
        held = _BY_NAME.get(word.name if word.kind == "segment" else word.text)
    elif word.name == "dpd_bucket":
        held = tuple("over 365" if it == "365+" else it for it in word.value)
    elif word.name in ("sma_class", "asset_class", "status"):
        held = _BY_NAME.get(str(word.value[0]).lower())
        classes = str(s.lexicon.values_of(word.name)).upper()
        if word.name == "asset_class" and held == BUCKETS[:1] and "SMA" not in classes:
            held = BUCKETS[:4]  # the file's "Standard" is all that is no NPA
    return joined("bucket", "", held, word) if held else None


@rule("column:stage number")
def one_stage(s: Parse, word: Span, number: Span) -> Outcome:
    held = _STAGES.get(number.text) if _rolls(s) else None
    return joined("bucket", "", held, word, number) if held else None


@rule(f"bucket {_BUCKET_WORDS}+")
def named_after(s: Parse, bucket: Span, words: list[Span]) -> Outcome:
    return None if words[0].lead else joined("bucket", "", bucket.value, bucket, *words)


@rule(f"{_BUCKET_WORDS}+ bucket")
def named_before(s: Parse, words: list[Span], bucket: Span) -> Outcome:
    return None if bucket.lead else joined("bucket", "", bucket.value, bucket, *words)


@rule("bucket onward:worse|onward:}=")
def or_worse(s: Parse, bucket: Span, word: Span) -> Outcome:
    first = bucket.value[0]
    return (
        joined("bucket", "", BUCKETS[BUCKETS.index(first) :], bucket, word)
        if first in BUCKETS
        else None
    )


@rule(
    "bound:{=? number number_column:mob",
    "bound:{=? number_column:mob number",
    "bound:{=? grain:month number",
    "bound:{=? number",
)
def month_on_book(s: Parse, within: Span | None, *spans: Span) -> Outcome:
    """ "30+ at 6 MOB"."""
    number = next(span for span in spans if span.kind == "number")
    curves = s.named("analysis", "curve") or (s.last and s.last.analysis == "curve")
    bad = curves or s.all("measure", "segment", "onward")
    placed = (within or spans[0]).led_by("on") or within or s.before().kind in ("by", "when")
    if not bad or number.value.unit not in ("", "month") or not 0 <= number.value.value <= 600:
        return None
    if s.after().kind in ("onward", "to", "dash") or s.before().kind == "bound":
        return None
    if len(spans) == 1 and not (curves and placed and number.value.unit):
        return None
    if spans[0].kind == "grain" and not (placed and (curves or s.all("vintage"))):
        return None
    return joined("on_book", "", int(number.value.value), within, *spans)


@rule("by|when:after on_book")
def by_that_month(s: Parse, word: Span, month: Span) -> Outcome:
    return joined("on_book", "", month.value, word, month)


@rule(
    "measure|segment column:stage? number? step|to|by|bound:=+ number",
    "measure|segment column:stage? number? comma? number",
)
def assumed(
    s: Parse,
    what: Span,
    stage: Span | None,
    which: Span | None,
    how: list[Span] | Span | None,
    size: Span,
) -> Outcome:
    """ "Defaults up 50%", "LGD of 45%"."""
    name = _ASSUMED.get(what.name)
    supposes = s.named("analysis", "ecl", "stress") or (s.last and s.last.analysis == "ecl")
    supposes = supposes or "if" in s.text.lower().split()
    if not name or not supposes or size.value.unit != "percent" or bool(stage) != bool(which):
        return None
    words = how if isinstance(how, list) else []
    said = set(s.text[what.end : size.start].lower().replace("+", " up ").split())
    falls = not said.isdisjoint(("down", "fall", "falls", "drop", "drops", "decrease", "decreases"))
    moves = any(it.kind == "step" for it in words) or "up" in said or falls
    moves = (moves and "to" not in said) or s.after().name == "more"
    fraction = size.value.value / 100
    if moves:
        key, fraction = f"{name}_stress", -fraction if falls else fraction
    else:
        key = "lgd" if name == "lgd" else f"pd_stage{which.text if which else 1}"
    if (not moves and not 0 <= fraction <= 1) or not -1 <= fraction <= 100 or key == "pd_stage3":
        return None
    return joined("assumed", key, fraction, what, size)


@rule("column:stage number assumed")
def of_a_stage(s: Parse, word: Span, number: Span, pd: Span) -> Outcome:
    fits = pd.name == "pd_stage1" and number.text in ("1", "2")
    return joined("assumed", f"pd_stage{number.text}", pd.value, word, pd) if fits else None


@rule("number step|degree:more? measure|segment")
def assumed_before(s: Parse, size: Span, how: Span | None, what: Span) -> Outcome:
    """ "A 50% rise in defaults", "at 45% LGD"."""
    return assumed(
        s, what.but(end=size.start), None, None, [how.but(kind="step")] if how else [], size
    )


@rule("measure|segment times", "times measure|segment")
def multiplied(s: Parse, first: Span, second: Span) -> Outcome:
    times, what = (first, second) if first.kind == "times" else (second, first)
    name = _ASSUMED.get(what.name)
    return joined("assumed", f"{name}_stress", int(times.name) - 1, first, second) if name else None
