"""A question about the book in words, so that the asker can see how it was read."""

from core.loans.model.calendars import day_words
from core.loans.model.formats import format_figure, format_money, format_number
from core.loans.model.labels import field_label, value_label
from core.loans.model.measures import catalogue
from core.loans.model.roles import roles
from core.loans.model.semantic import SemanticModel
from core.query import CohortQuery
from core.query import expressions as x
from core.query.analyses import NPA_DAYS, Assumptions, Roll, Vintage
from core.text.prose import capitalised, counted, listed

_NO_BOOK = SemanticModel(columns=(), rows=0)
_OPERATORS = {"<": "under", "<=": "up to", ">": "over", ">=": "at least", "=": "exactly"}
_OPERATORS |= {"!=": "other than"}
_SIGNS = {"/": "over", "-": "less", "+": "plus", "*": "times"}
_FUNCTIONS = {
    "sum": "total {}",
    "mean": "average {}",
    "median": "median {}",
    "min": "minimum {}",
    "max": "maximum {}",
    "range": "range of {}",
    "stddev": "standard deviation of {}",
    "distinct": "number of distinct {} values",
    "mode": "most common {}",
}
_OPENINGS = {
    "gap": "explain the gap in {}",
    "change": "explain the change in {}",
    "drivers": "what separates {}",
    "review": "monthly review",
}
_VIEWS = {"table": "", "query": "show the query", "csv": "as CSV", "xlsx": "as a workbook"}
_MOST_VALUES = 12


class Wording:
    def __init__(self, model: SemanticModel | None = None) -> None:
        self._model = model or _NO_BOOK
        self._catalogue = catalogue(self._model)
        self.worked_out: dict[x.Condition, x.Condition] = {}
        """Conditions to word as they were asked: "the top 20 borrowers" must not name them."""

    def query(self, query: CohortQuery) -> str:
        groupings = [self.grouping(each) for each in query.group_by]
        parts = [
            capitalised(self._subject(query)),
            f"by {listed(groupings)}" if groupings else "",
            f"by the mix of {self._field(query.explain_by)}" if query.explain_by else "",
            *(self.condition(each) for each in x.conjuncts(query.where)),
            f"since {day_words(query.since)}" if query.since else "",
            f"as on {day_words(query.as_of)}" if query.as_of else "",
            *(self.having(each) for each in query.having),
            self._ranking(query),
            _VIEWS[query.view],
        ]
        return " · ".join(filter(None, parts))

    def measure(self, measure: x.Measure) -> str:
        match measure:
            case x.Named():
                found = self._catalogue.measure(measure.name)
                said = found.label if found else measure.name.replace("_", " ")
                return said + self._among(measure.where)
            case x.Aggregate():
                return self._aggregate(measure) + self._among(measure.where)
            case x.Combined():
                sides = (self._operand(measure.left), self._operand(measure.right))
                return f" {_SIGNS[measure.op]} ".join(sides)
            case x.Share():
                whole = self.measure(measure.of).removeprefix("number of ").removeprefix("total ")
                within = listed([self._field(key) for key in measure.within])
                link = "that is" if isinstance(measure.where, x.InSegment | x.Not) else "with"
                part = f" {link} {self.condition(measure.where)}" if measure.where else ""
                return f"share of {whole}{part}" + (f" within each {within}" if within else "")
            case x.OverTime():
                return self._over_time(measure)
            case x.Concentration():
                return f"HHI of {self.measure(measure.of)} across {self._field(measure.field)}"

    def condition(self, condition: x.Condition) -> str:
        if self.worked_out and isinstance(condition, x.OneOf):
            condition = self.worked_out.get(condition, condition)
        match condition:
            case x.AllOf() | x.AnyOf():
                word = " and " if isinstance(condition, x.AllOf) else " or "
                return word.join(map(self._bracketed, condition.conditions))
            case x.Not(condition=x.Blank(field=name)):
                return f"{self._field(name)} given"
            case x.Not():
                return f"not {self._bracketed(condition.condition)}"
            case x.OneOf(field=name):
                column = self._model.column(name)
                values = [value_label(name, value, column) for value in condition.values]
                return f"{self._field(name)} {listed(values, last='or', most=_MOST_VALUES)}"
            case x.Compare(left=left, right=right):
                return f"{self.term(left)} {_OPERATORS[condition.op]} {self.term(right, left)}"
            case x.Blank():
                return f"no {self._field(condition.field)}"
            case x.During():
                dated = f"{self._field(condition.column)} " if condition.column else ""
                return dated + period_words(condition)
            case x.InSegment():
                found = self._catalogue.segment(condition.name)
                return found.label if found else condition.name
            case x.InTop():
                end = "top" if condition.order == "highest" else "bottom"
                field, by = self._field(condition.field), self.measure(condition.by)
                return f"{field} in the {end} {condition.count:,} by {by}"

    def term(self, term: x.Term, like: x.Term | None = None) -> str:
        """A number takes the unit of the column that it is `like`."""
        match term:
            case str():
                return self._field(term)
            case x.Arithmetic():
                return f"({self.term(term.left)} {_SIGNS[term.op]} {self.term(term.right)})"
            case x.BookWide():
                return f"the book's {self.measure(term.measure)}"
        column = (self._model.column(like) or roles().get(like)) if isinstance(like, str) else None
        unit, currency = column.unit if column else "none", self._model.currency
        if unit == "money":
            return format_money(term, currency, decimals=2 if term % 1 else 0)
        if unit in ("months", "years", "days"):
            return format_figure(term, unit)
        return f"{term:.12g}" + "%" * (unit == "percent")

    def grouping(self, grouping: x.Grouping) -> str:
        match grouping:
            case x.Banded(column=name):
                cuts = listed([self.term(edge, name) for edge in grouping.edges], most=_MOST_VALUES)
                return self._field(name) + (
                    f" cut at {cuts}"
                    if cuts
                    else f" in steps of {self.term(grouping.width, name)}"
                    if grouping.width
                    else f" in {grouping.quantiles} equal groups"
                    if grouping.quantiles
                    else " band"
                )
            case x.ByPeriod():
                grain = "financial " * grouping.financial + grouping.grain
                return f"{grain} of {self._field(grouping.column)}" if grouping.column else grain
            case x.Sides():
                return " vs ".join(map(self.side, grouping.sides))
        return self._field(grouping)

    def side(self, side: x.Side) -> str:
        """With the dates of a period, which its label does not give."""
        if side.where is None:
            return side.label or f"all {self._model.noun}s"
        if side.label and not isinstance(side.where, x.During):
            return side.label
        return self.condition(side.where)

    def _subject(self, query: CohortQuery) -> str:
        nouns = f"{self._model.noun}s"
        asked = listed([self.measure(each) for each in query.measures], most=_MOST_VALUES)
        if query.analysis == "roll":
            return ("list of loans behind the " if query.listing else "") + _roll(query.roll)
        if query.listing:
            shown = listed([self._field(name) for name in query.listing.columns])
            return f"list of {nouns}" + (f" with {shown}" if shown else "")
        if query.analysis == "curve":
            return _vintage(query.vintage or Vintage(), live=len(self._model.snapshots) > 1)
        if query.analysis == "ecl":
            return _ecl(query.assumptions)
        if query.across:
            return (
                "number of groups"
                if query.across == "count"
                else f"average of the {asked or nouns}"
            )
        return _OPENINGS.get(query.analysis, "{}").format(asked or nouns)

    def _ranking(self, query: CohortQuery) -> str:
        if not (query.order or query.limit):
            return ""
        said = f"{query.order or 'highest'} {query.limit or 'first'}"
        said += f" after the first {query.skip:,}" * bool(query.skip)
        if query.listing and query.listing.by is not None:
            said += f" by {self.term(query.listing.by)}"
        elif query.order_by:
            said += f" by {self.measure(query.order_by)}"
        within = listed([self._field(key) for key in query.limit_within])
        return f"{said} in each {within}" if within else said

    def having(self, having: x.Having) -> str:
        match having.value:
            case "overall":
                bar = "that of all together"
            case "average":
                bar = "the groups' average"
            case int() | float():
                name = having.measure.name if isinstance(having.measure, x.Named) else ""
                found = self._catalogue.measure(name)
                unit = found.unit if found else "fraction" * isinstance(having.measure, x.Share)
                bar = format_figure(having.value, unit, self._model.currency)
            case other:
                bar = self.measure(other)
        return f"with {self.measure(having.measure)} {_OPERATORS[having.op]} {bar}"

    def _aggregate(self, measure: x.Aggregate) -> str:
        of = "" if measure.of is None else self.term(measure.of)
        if measure.function == "count":
            return f"number of {self._model.noun}s" + (f" with {of} given" if of else "")
        if measure.function == "percentile":
            return f"percentile {format_number(measure.percentile or 0)} of {of}"
        if measure.function == "correlation":
            return f"correlation of {of} with {self.term(measure.against or '')}"
        said = _FUNCTIONS[measure.function].format(of).replace("total total", "total")
        return said if measure.weight is None else f"{said} weighted by {self.term(measure.weight)}"

    def _over_time(self, measure: x.OverTime) -> str:
        of = self.measure(measure.of)
        if measure.step == "running_total":
            return f"running {'total of the ' * (not of.startswith('total'))}{of}"
        if measure.step == "moving_average":
            return f"{measure.periods}-period moving average of {of}"
        span = "year" if measure.yearly else "period"
        back = f"the {span}" if measure.periods == 1 else counted(measure.periods, span)
        return f"{measure.step} in {of} on {back} before"

    def _operand(self, measure: x.Measure) -> str:
        said = self.measure(measure)
        return f"({said})" if isinstance(measure, x.Combined) else said

    def _bracketed(self, condition: x.Condition) -> str:
        said = self.condition(condition)
        return f"({said})" if isinstance(condition, x.AllOf | x.AnyOf) else said

    def _among(self, condition: x.Condition | None) -> str:
        return f" ({self.condition(condition)})" if condition else ""

    def _field(self, name: str) -> str:
        return field_label(name, self._model)


def period_words(period: x.During) -> str:
    start, end = (day and day_words(day) for day in (period.start, period.end))
    dates = f"{start} to {end}" if start and end else f"from {start}" if start else f"up to {end}"
    return f"{period.label} ({dates})" if period.label else dates


def _roll(roll: Roll | None) -> str:
    roll = roll or Roll()
    to = f" to {listed(list(roll.to), last='or')}" if roll.to else ""
    origin = f" from {listed(list(roll.origin), last='or')} DPD" if roll.origin else ""
    way = {"forward": "roll-forward", "back": "roll-back", None: "roll"}[roll.direction]
    return f"{way} rate{origin}{to}, by {'opening balance' if roll.by_value else 'count'}"


def _vintage(vintage: Vintage, *, live: bool) -> str:
    days = NPA_DAYS if live and vintage.days is None else vintage.days
    what = "cumulative default" if days is None else f"ever {days}+ DPD"
    when = "by months on book" if vintage.month is None else f"at month {vintage.month} on book"
    return f"{what} {when}" + ", by amount" * vintage.by_value


def _ecl(given: Assumptions | None) -> str:
    given = given or Assumptions()
    rates = {"stage 1 PD": given.pd_stage1, "stage 2 PD": given.pd_stage2, "LGD": given.lgd}
    stresses = {"defaults": given.pd_stress, "LGD": given.lgd_stress}
    said = [f"{name} {100 * rate:g}%" for name, rate in rates.items() if rate is not None]
    said += [f"{name} {100 * rise:+g}%" for name, rise in stresses.items() if rise]
    said += [f"a life of {given.lifetime_months} months"] * bool(given.lifetime_months)
    return "expected credit loss" + (f" with {listed(said)}" if said else "")
