"""Scores statute search on labelled questions."""

from collections.abc import Sequence
from statistics import fmean

from bot.evaluation.labels import share
from core.answer import Answer
from core.assistant import Assistant
from core.context import Context
from core.law.statutes.provision import Key
from core.law.statutes.results import StatuteResult
from core.query import Intent, StatuteQuery
from core.text.prose import aligned
from core.value import Value

_MOST_HEADINGS = 100


class GoldSection(Value):
    act: str
    section: str


class LabelledQuestion(Value, extra="ignore"):
    q: str
    intent: Intent | None = None
    gold: tuple[GoldSection, ...]
    """Empty when the Acts cannot answer."""
    style: str = ""

    @property
    def keys(self) -> set[Key]:
        return {Key(gold.act, gold.section) for gold in self.gold}


def heading_questions(assistant: Assistant) -> list[LabelledQuestion]:
    """Headings from across the loaded Acts. Each should find a provision that bears it."""
    by_heading: dict[str, list[GoldSection]] = {}
    for each in assistant.backends.statutes.corpus.snapshot().all_provisions():
        if each.title and not each.repealed:
            gold = GoldSection(act=each.act, section=each.section)
            by_heading.setdefault(each.title, []).append(gold)
    step = max(1, len(by_heading) // _MOST_HEADINGS)
    chosen = list(by_heading)[::step][:_MOST_HEADINGS]
    return [LabelledQuestion(q=heading, gold=tuple(by_heading[heading])) for heading in chosen]


def report(assistant: Assistant, questions: Sequence[LabelledQuestion], *, misses: bool) -> str:
    asked = [(row, assistant.run(StatuteQuery(text=row.q), Context())) for row in questions]
    answerable = [(row, answer) for row, answer in asked if row.gold]
    rows = []
    for style in ("all", *sorted({row.style for row, _ in answerable} - {""})):
        if ranks := [
            rank(row, answer) for row, answer in answerable if style in ("all", row.style)
        ]:
            rows.append([f"hit@3, {style}", _share([0 < (n or 0) <= 3 for n in ranks])])
            rows.append([f"MRR, {style}", f"{fmean(1 / n if n else 0 for n in ranks):.2f}"])
    checks = {
        "Intent right": [result(a).intent == row.intent for row, a in asked if row.intent],
        "Declined, unanswerable": [a.status == "not_found" for row, a in asked if not row.gold],
        "Declined, answerable": [a.status == "not_found" for _, a in answerable],
    }
    rows += [[name, _share(passed)] for name, passed in checks.items() if passed]
    missed = [line for row, answer in asked if misses and (line := miss(row, answer))]
    return "\n".join([*missed, aligned(rows)])


def result(answer: Answer) -> StatuteResult:
    assert isinstance(answer.data, StatuteResult)
    return answer.data


def first_right(row: LabelledQuestion, places: Sequence[set[Key]]) -> int | None:
    return next((rank for rank, keys in enumerate(places, 1) if keys & row.keys), None)


def rank(row: LabelledQuestion, answer: Answer) -> int | None:
    """The place of the first right section among the sources shown, or their equivalents."""
    places = [
        {Key(source.act, source.section), *(Key(e.act, e.section) for e in source.equivalents)}
        for source in result(answer).sources
    ]
    return first_right(row, places)


def miss(row: LabelledQuestion, answer: Answer) -> str | None:
    """What went wrong with an answer, in a line. None if nothing did."""
    found = result(answer)
    faults = {
        "missed": row.gold and not 0 < (rank(row, answer) or 0) <= 3,
        answer.status: bool(row.gold) != (answer.status == "answered"),
        f"{found.intent} for {row.intent}": row.intent and found.intent != row.intent,
    }
    if not (named := [fault for fault, present in faults.items() if present]):
        return None
    wanted = ", ".join(f"{gold.act} {gold.section}" for gold in row.gold) or "none"
    shown = ", ".join(source.label for source in found.sources[:3])
    return f"[{', '.join(named)}] {row.q} | wanted {wanted} | shown {shown}"


def _share(passed: Sequence[bool]) -> str:
    return share(sum(passed), len(passed))
