"""A filled form as a Query. The grammar reads its values and dates, as it does anybody's."""

from collections.abc import Mapping
from typing import TypeVar

from core.loans.language.reader import read
from core.query import CohortQuery, StatuteQuery
from core.query import expressions as x
from core.routing.reader_model.form import KIND, LIST, Choices, Form, FormCondition

T = TypeVar("T")


class UnusableForm(Exception):
    """The message says why, for whoever evaluates a model. The asker gets the ordinary refusal."""


def query_of(form: Form, choices: Choices) -> CohortQuery | StatuteQuery:
    if form.about == "book":
        return _about_the_book(form, choices)
    if form.about == "other":
        raise UnusableForm("the model declined it too")
    question = " ".join(form.law_question.split())
    if not question.endswith("?") or len(question.split()) < 3 or ". " in question:
        raise UnusableForm("the restatement is not one question")
    from core.routing.law.statutes import read_statute  # its patterns are slow to compile

    return read_statute(question)


def _about_the_book(form: Form, choices: Choices) -> CohortQuery:
    if not form.figures:
        raise UnusableForm("the form has no figure")
    measures = tuple(
        _chosen(it, choices.figures) for it in dict.fromkeys(form.figures) if it != LIST
    )
    on_results = [it for it in form.where if it.column == choices.count]
    conditions = [_condition(it, choices) for it in form.where if it not in on_results]
    dated = _period(form.period, choices)
    query = CohortQuery(
        measures=measures,
        group_by=tuple(_chosen(it, choices.groups) for it in dict.fromkeys(form.by)),
        where=x.all_of(*_alternatives_joined(conditions), dated.where),
        having=tuple(_having(it) for it in on_results),
        order=form.order or None,
        limit=form.top or None,
        as_of=dated.as_of,
        since=dated.since,
    )
    if LIST in form.figures:
        ranked = (it.of for it in measures if isinstance(it, x.Aggregate))
        return query.but(measures=(), listing=x.Listing(by=next(ranked, None)))
    if (query.order or query.limit or query.having) and not query.group_by:
        raise UnusableForm("the form ranks groups, and has none")
    return query


def _chosen(name: str, offered: Mapping[str, T]) -> T:
    if name not in offered:
        raise UnusableForm("the form names something that the book does not have")
    return offered[name]


def _condition(given: FormCondition, choices: Choices) -> x.Condition:
    condition: x.Condition | None
    if given.column == KIND and given.test in ("=", "!="):
        condition = x.InSegment(name=_chosen(given.value, choices.kinds))
    else:
        column = _chosen(given.column, choices.columns)
        test = given.test.replace("!=", "=")
        test = "" if test == "=" and column.type != "number" else test
        query = _whole(f"{column.label} {test} {given.value}", choices)
        condition = query.where
        bands = choices.lexicon.model.bands_of(column.name)
        about = {column.name, bands and bands.name}
        dated = isinstance(condition, x.During) and column.type == "date"
        if condition is None or not (dated or about & x.fields_in(condition)):
            raise UnusableForm(f"its condition on the {column.label} is not one")
    return x.Not(condition=condition) if given.test == "!=" else condition


def _alternatives_joined(conditions: list[x.Condition]) -> list[x.Condition]:
    """A flat form can say "A or B" of one column only as two conditions."""
    values: dict[str, tuple[x.Scalar, ...]] = {}
    for it in conditions:
        if isinstance(it, x.OneOf):
            values[it.field] = (*values.get(it.field, ()), *it.values)
    joined = [x.OneOf(field=name, values=tuple(dict.fromkeys(it))) for name, it in values.items()]
    return [*joined, *(it for it in conditions if not isinstance(it, x.OneOf))]


def _period(words: str, choices: Choices) -> CohortQuery:
    if not words.strip():
        return CohortQuery()
    query = _whole(words, choices)
    times = (x.During, x.AnyOf, x.AllOf)
    plain = all(
        isinstance(it, times) or getattr(it, "field", "") == "year" for it in x.walk(query.where)
    )
    if not (plain and (query.where or query.as_of or query.since)):
        raise UnusableForm("its period is not one")
    return query


def _having(given: FormCondition) -> x.Having:
    if not (digits := given.value.replace(",", "").strip()).isdecimal():
        raise UnusableForm("its condition on the count is not a number")
    return x.Having(measure=x.Named(name="loan_count"), op=given.test, value=int(digits))


def _whole(words: str, choices: Choices) -> CohortQuery:
    reading = read(f"{choices.count} {words}", choices.lexicon)
    if not reading.is_whole or reading.query.having or reading.query.analysis != "table":
        raise UnusableForm("it has a value or a date that the book does not know")
    return reading.query
