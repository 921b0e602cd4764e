"""Loans followed by months on book."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from core.loans.analyses.cohorts import nothing_found
from core.loans.engine.axes import Axis
from core.loans.engine.fetching import MAX_COHORTS, Key, Slice
from core.loans.engine.figures import Figure
from core.loans.engine.inquiry import Inquiry
from core.loans.engine.refusals import Unanswerable
from core.loans.engine.results import Curve
from core.loans.engine.windows import SnapshotPair
from core.loans.model.calendars import Calendar
from core.loans.model.semantic import SemanticModel
from core.loans.model.sql import literal, quoted

_LONGEST = 600
_MONTHS = Calendar("month")
_PASSED = "_passed"
_LOANS = Figure({}, "count", "tally", lifelong=True)


@dataclass
class Followed:
    curves: dict[Key, Curve]
    loans: dict[Key, list[int]]
    """How many loans each month's figure rests on."""
    notes: list[str]


@dataclass
class _Exits:
    """How many loans left observation in each month on book, and how."""

    defaulted: Counter[int] = field(default_factory=Counter)
    repaid: Counter[int] = field(default_factory=Counter)
    running: Counter[int] = field(default_factory=Counter)


def has_default_curves(model: SemanticModel) -> bool:
    return model.has("issue_d", "status") and (model.has("last_pymnt_d") or model.has("default_d"))


def has_vintage_curves(model: SemanticModel) -> bool:
    return model.has("issue_d", "dpd") and len(model.snapshots) > 1


def default_curves(inquiry: Inquiry) -> Followed:
    """The Aalen-Johansen estimate.

    Repayment competes with default, and a running loan counts for as long as it has been seen.
    When every loan has finished it is the plain share of them all.
    """
    segments = inquiry.catalogue.segments
    month, method = _exit_month(inquiry)
    defaulted, repaid = segments["defaulted"].where, segments["repaid"].where
    ending = f"CASE WHEN {defaulted} THEN 2 WHEN {repaid} THEN 1 ELSE 0 END"
    (counts,) = inquiry.fetcher.fetch(
        _also_by(inquiry.slice, inquiry, month, ending), [(_LOANS, "COUNT(*)")]
    )
    if not counts:
        raise nothing_found(inquiry)
    exits: dict[Key, _Exits] = defaultdict(_Exits)
    undated = 0
    for (*key, left, how), loans in counts.items():
        if left is None or not 0 <= left <= _LONGEST:
            undated += loans
        else:
            cohort = exits[tuple(key)]
            (cohort.running, cohort.repaid, cohort.defaulted)[how][left] += loans
    if not exits:
        raise Unanswerable("None of those loans has the dates that a curve needs.", "not_found")
    notes = [method]
    if any(it.running for it in exits.values()):
        notes.append(
            "Running loans count for as long as they have been seen. The latest months read low, "
            "because a loan that has just stopped paying is not yet a default."
        )
    notes += [f"Left out for want of usable dates: {undated:,} of the loans."] * bool(undated)
    curves = {key: _aalen_johansen(it) for key, it in exits.items()}
    sizes = {key: [(it.defaulted + it.repaid + it.running).total()] for key, it in exits.items()}
    return Followed(curves, sizes, notes)


def vintage_curves(inquiry: Inquiry, days: int, *, by_value: bool) -> Followed:
    """Of the loans seen at each month on book, the share that had ever passed so many days."""
    model, store = inquiry.model, inquiry.fetcher.store
    dates = [day for day in model.snapshots if day <= (inquiry.slice.as_of or day)]
    seen = sorted({_MONTHS.number(day) for day in dates})
    bad = f'"dpd" > {days}' + ' OR "written_off" = 1' * model.has("written_off")

    def with_first_passing(_: Sequence[SnapshotPair], names: Collection[str]) -> str:
        read = ("loan_key", "dpd", "written_off")
        months = " UNION ALL ".join(
            f'SELECT "loan_key", {_MONTHS.number(day)} AS seen '
            f"FROM {store.table(day, read)} WHERE {bad}"
            for day in dates
        )
        first = (
            f'SELECT "loan_key", MIN(seen) AS {quoted(_PASSED)} FROM ({months}) AS bad GROUP BY 1'
        )
        loans = store.table(None, {*names, "loan_key"})
        return f'{loans} LEFT JOIN ({first}) AS passing USING ("loan_key")'

    sliced = inquiry.slice.but(as_of=None, since=None, source=with_first_passing)
    sliced = _also_by(sliced, inquiry, _MONTHS.number_sql('"issue_d"'), quoted(_PASSED))
    weight = f"SUM({inquiry.compiler.number('principal').sql})" if by_value else "COUNT(*)"
    counts, weights = inquiry.fetcher.fetch(sliced, [(_LOANS, "COUNT(*)"), (_LOANS, weight)])
    tallies: dict[Key, dict[int, list[float]]] = defaultdict(lambda: defaultdict(lambda: [0, 0, 0]))
    older = False
    for code, loans in counts.items():
        *key, issued, passed = code
        for month in (it for it in seen if issued is not None and 0 <= it - issued <= _LONGEST):
            older = older or issued < seen[0] - 1
            tally = tallies[tuple(key)][month - issued]
            tally[0] += (weights[code] or 0) * (passed is not None and passed <= month)
            tally[1] += weights[code] or 0
            tally[2] += loans
    if not tallies:
        raise nothing_found(inquiry)
    notes = [
        f"Of the loans seen at each month on book, the share{' by amount lent' * by_value} that "
        f"had by then been over {days} days past due or written off. Months not reached are blank."
    ]
    if older:
        notes.append(
            "For loans made before the first snapshot, earlier months are blank and arrears that "
            "had been cleared by then are not known, so their figures read low."
        )
    curves, sizes = {}, {}
    for group, held in tallies.items():
        steps = [held[month] for month in range(max(held) + 1)]
        shares = tuple(bad / whole if whole else None for bad, whole, _ in steps)
        curves[group], sizes[group] = Curve(key={}, cumulative=shares), [int(it[2]) for it in steps]
    return Followed(curves, sizes, notes)


def _also_by(sliced: Slice, inquiry: Inquiry, *numbers: str) -> Slice:
    axes = (Axis("", "", inquiry.model, sql=sql) for sql in numbers)
    return sliced.but(axes=(*sliced.axes, *axes), most=10 * MAX_COHORTS, live_only=False)


def _exit_month(inquiry: Inquiry) -> tuple[str, str]:
    """SQL for the month on book in which a loan left observation, and that rule in words."""
    model, segments = inquiry.model, inquiry.catalogue.segments

    def since_issue(day: str) -> str:
        return f"{_MONTHS.number_sql(day)} - ({_MONTHS.number_sql(quoted('issue_d'))})"

    assert model.latest is not None
    seen = since_issue(literal(model.latest))
    stopped, repaid = [], [seen]
    method = "A default is dated by the book's default date."
    if model.has("default_d"):
        stopped.append(since_issue('"default_d"'))
    if model.has("closure_d"):
        repaid.insert(0, since_issue('"closure_d"'))
    if model.has("last_pymnt_d"):
        stopped.append(since_issue('COALESCE("last_pymnt_d", "issue_d")') + " + 1")
        repaid.insert(0, since_issue('"last_pymnt_d"'))
        if len(stopped) == 1:
            method = "A default is dated to the month after the loan's last payment."
    month = (
        f"CASE WHEN {segments['defaulted'].where} THEN COALESCE({', '.join(stopped)}) "
        f"WHEN {segments['repaid'].where} THEN COALESCE({', '.join(repaid)}) ELSE {seen} END"
    )
    return month, method


def _aalen_johansen(exits: _Exits) -> Curve:
    leaving = exits.defaulted + exits.repaid + exits.running
    at_risk = leaving.total()
    surviving, share, cumulative = 1.0, 0.0, []
    for month in range(max(leaving) + 1):
        share += surviving * exits.defaulted[month] / at_risk
        surviving *= 1 - (exits.defaulted[month] + exits.repaid[month]) / at_risk
        at_risk -= leaving[month]
        cumulative.append(share)
    return Curve(key={}, cumulative=tuple(cumulative), complete=not exits.running)
