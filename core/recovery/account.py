"""One account: its position, each remedy, and when limitation ends."""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

from core.answer import Answer, Step
from core.law.citations import label
from core.law.deadlines.answering import deadline_of
from core.law.deadlines.counting import Count, count, with_exclusion
from core.law.deadlines.rules import rules
from core.law.deadlines.wording import NOT_ADVICE, with_weekday
from core.loans.backend import Loans
from core.loans.engine.results import CohortData
from core.loans.model.formats import format_money
from core.loans.model.limitation import UNPAID_SINCE, how_default_is_dated
from core.loans.model.measures import catalogue
from core.loans.model.semantic import SemanticModel
from core.query import CohortQuery, DatedEvent, ProvisionQuery, RemediesQuery
from core.query import expressions as x
from core.recovery.facts import BookFacts
from core.recovery.remedies import RemedyRule, RemedyStanding, remedies
from core.recovery.results import AccountRemedies, Remedy
from core.text.dates import in_words
from core.text.prose import capitalised, listed

LENDERS = {"bank": "a bank", "nbfc": "an NBFC", "nbfc_base": "a base-layer NBFC"}
_POSITION = ("product", "status", "asset_class", "dpd", "outstanding", "overdue", "default_d")


def lender_note(model: SemanticModel) -> str:
    return (
        f"The lender is taken as {LENDERS[model.lender]} (MUNSHI_LENDER). The floors of ₹20 lakh "
        "and ₹1 crore rest on notifications that are not loaded."
    )


def account_remedies(query: RemediesQuery, loans: Loans, model: SemanticModel, now: date) -> Answer:
    book = BookFacts(model)
    shown = [role for role in (*_POSITION, "security", "acknowledged_d") if model.has(role)]
    dates = [UNPAID_SINCE] if catalogue(model).dates else []
    one = x.OneOf(field="loan_id", values=(query.loan_id,))
    columns = tuple(dict.fromkeys([*shown, *book.terms, *dates]))
    found = loans.answer(CohortQuery(where=one, listing=x.Listing(columns=columns)))
    data = found.data
    if not isinstance(data, CohortData) or not data.rows:
        absent = f"The book has no loan {query.loan_id}." if model.has("loan_id") else found.summary
        return Answer(query=query, status="not_found", summary=absent, source=found.source)
    loan = data.rows[0].values
    facts = book.of(loan)
    counts = _limitation(loan, mortgaged=facts["security"] in ("immovable", "agricultural"))
    listed_remedies = tuple(
        _remedy(rule, _in_time(rule, rule.outcome(facts, model.currency), counts, now))
        for rule in remedies().values()
    )
    result = AccountRemedies(
        loan_id=str(data.rows[0].key["loan_id"]),
        as_of=data.as_of,
        position=_position(loan, shown, model),
        remedies=listed_remedies,
        deadlines=tuple(map(deadline_of, counts)),
        limitation=tuple(_limitation_words(counts, model, now)),
    )
    from_product = facts["security"] and model.has("product") and not loan.get("security")
    notes = ["The security is inferred from the product's name."] * bool(from_product)
    cited = {(each.act, each.section): each.provision for each in listed_remedies}
    return Answer(
        query=query,
        summary=_summary(result),
        detail=_detail(result),
        data=result,
        notes=(*notes, lender_note(model), NOT_ADVICE),
        source=found.source,
        steps=(
            Step(label="The whole record", query=CohortQuery(where=one, listing=x.Listing())),
            *(
                Step(label=name, query=ProvisionQuery(act=act, section=section), menu="Provisions")
                for (act, section), name in cited.items()
            ),
        ),
    )


def _limitation(loan: Mapping[str, Any], *, mortgaged: bool) -> list[Count]:
    """For the money, then for a mortgage, each followed by its date with the exclusion if any."""
    dated = {"default": loan.get(UNPAID_SINCE), "acknowledgement": loan.get("acknowledged_d")}
    if not dated["default"]:
        return []
    events = [DatedEvent(name=name, day=day) for name, day in dated.items() if day]
    names = ("money_suit", "mortgage_suit")[: 1 + mortgaged]
    plain = filter(None, (count(rules()[name], events) for name in names))
    return [each for found in plain for each in (found, with_exclusion(found, events)) if each]


def _in_time(
    rule: RemedyRule, outcome: RemedyStanding, counts: list[Count], now: date
) -> RemedyStanding:
    """A book never shows every acknowledgement, so a bar makes a remedy doubtful and not closed."""
    periods = {rule.years, rule.mortgage_years}
    ends = [c.day for c in counts if c.rule.period.count in periods and not c.exclusion]
    if outcome.available is False or not ends or max(ends) >= now:
        return outcome
    why = (
        f"Limitation ended on {in_words(max(ends))}, unless an acknowledgement or a payment that "
        "the book does not show renewed it."
    )
    also = f" {outcome.why}" if outcome.available is None else ""
    return RemedyStanding(None, why + also, "LA", "3")


def _remedy(rule: RemedyRule, outcome: RemedyStanding) -> Remedy:
    provision = label(outcome.act, outcome.section)
    return Remedy(remedy=rule.name, label=rule.label, provision=provision, **outcome._asdict())


def _position(loan: Mapping[str, Any], shown: list[str], model: SemanticModel) -> dict[str, str]:
    position = {}
    for column in (model.by_name[name] for name in shown if loan.get(name) is not None):
        value = loan[column.name]
        if column.unit == "money":
            value = format_money(value, model.currency)
        elif column.type == "date":
            value = in_words(date.fromisoformat(value[:10]))
        elif column.type == "number":
            value = f"{value:,.0f}"
        position[column.heading or capitalised(column.label)] = str(value)
    if loan.get("dues") and loan["dues"] != loan.get("outstanding"):
        position["Dues"] = format_money(loan["dues"], model.currency)
    return position


def _limitation_words(counts: list[Count], model: SemanticModel, now: date) -> Iterator[str]:
    if not counts:
        yield "The book shows no default that I can date, so no limitation is counted."
        return
    for found in counts:
        tense = "is" if found.day >= now else "was"
        yield f"{deadline_of(found).what} {tense} {with_weekday(found.day)}: {found.working}."
    yield from counts[0].remarks
    renewals = "Part payments" if model.has("acknowledged_d") else "Acknowledgements and payments"
    yield f"{how_default_is_dated(model)} {renewals} are not counted, so it may end later."


def _summary(result: AccountRemedies) -> str:
    def named(available: bool | None) -> str:
        return listed([r.label for r in result.remedies if r.available is available], most=7)

    said = [f"Open: {named(True)}." if named(True) else "No remedy is open on what the book shows."]
    said += [f"Depending on more facts: {named(None)}."] if named(None) else []
    said += [f"Limitation date: {in_words(each.date)}." for each in result.deadlines[:1]]
    return f"Loan {result.loan_id}. {' '.join(said)}"


def _detail(result: AccountRemedies) -> str:
    position = " · ".join(f"{name}: {value}" for name, value in result.position.items())
    lines = (f"• {r.label}: {r.standing.lower()}. {r.why} ({r.provision})" for r in result.remedies)
    return "\n".join([position, *lines, *result.limitation])
