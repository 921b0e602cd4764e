"""The sentence that answers a question about cohorts."""

from dataclasses import dataclass
from typing import Any

from core.loans.analyses.cohorts import Cohort, CohortTable, is_about_outcomes
from core.loans.analyses.ranking import contenders
from core.loans.analyses.significance import is_series, yearly_trend
from core.loans.engine.inquiry import COUNT, Inquiry
from core.loans.engine.results import MeasureInfo, Significance
from core.loans.engine.statistics import wilson
from core.loans.model.formats import format_difference, format_figure
from core.query import expressions as x
from core.text.prose import counted, listed


def verdict(significance: Significance, *, plural: bool = False) -> str:
    p_value = significance.p_value
    shown = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.{3 if p_value < 0.1 else 2}f}"
    if not significance.significant:
        return f"could be noise ({shown})"
    return f"{'are' if plural else 'is'} more than noise ({shown})"


def has_interval(table: CohortTable) -> bool:
    """A rate of loans made estimates a risk. A share of today's balances is simply what it is."""
    return table.form == "proportion" and all(scope.kind == "fact" for scope in table.spans)


@dataclass(frozen=True)
class Narrator:
    inquiry: Inquiry
    table: CohortTable
    significance: Significance | None = None

    @property
    def _label(self) -> str:
        return self.table.lead.label

    @property
    def _noun(self) -> str:
        outcomes = is_about_outcomes(self.table.figure, self.inquiry)
        return "finished " * outcomes + self.inquiry.model.noun

    def summary(self, order: str | None) -> str:
        table, cohorts = self.table, self.table.cohorts
        if len(cohorts) == 1 and len(table.asked) > 1:
            return self._several(cohorts[0])
        if all(it.figure is None for it in cohorts):
            why = "has finished" if self._noun.startswith("finished") else "has the figures"
            why = "has an earlier period" if isinstance(table.measure, x.OverTime) else why
            nouns = f"{self.inquiry.model.noun}s"
            return f"There is no {self._label} to give: none of those {nouns} {why}."
        if len(cohorts) == 1:
            return self._single(cohorts[0])
        if table.lead.unit == "text":
            return f"The {self._label} is {listed([self._of(it) for it in cohorts[:4]])}."
        if len(cohorts) == 2 and all(it.figure is not None for it in cohorts):
            return self._pair(order)
        ranked = contenders(table)
        if len(ranked) < (1 if order else 2):
            return self._unranked()
        if order:
            return self._winner(
                sorted(ranked, key=lambda it: it.figure, reverse=order == "highest"), order
            )
        return self._series(ranked) if is_series(table) else self._range(ranked)

    def written(self, value: Any, info: MeasureInfo | None = None) -> str:
        return format_figure(value, (info or self.table.lead).unit, self.inquiry.model.currency)

    def _of(self, cohort: Cohort) -> str:
        return f"{self.written(cohort.figure)} for {self.table.name_of(cohort)}"

    def _for(self, cohort: Cohort) -> str:
        return f" for {self.table.name_of(cohort)}" if cohort.key else ""

    def _several(self, cohort: Cohort) -> str:
        said = [
            f"{it.label} is {self.written(cohort.values[it.name], it)}" for it in self.table.asked
        ]
        return f"The {listed(said, most=12)}{self._for(cohort)}."

    def _single(self, cohort: Cohort) -> str:
        table, noun = self.table, self._noun
        said = f"The {self._label}{self._for(cohort)} is {self.written(cohort.figure)}"
        whole = self._of_the_whole_book()
        if table.measure == COUNT:
            live = "live " * any(scope.live for scope in table.spans)
            verb = "is" if cohort.figure == 1 else "are"
            said = f"There {verb} {counted(cohort.figure, live + noun)}"
            part = f", {cohort.figure / whole:.2%} of the book's {whole:,}" if whole else ""
            return f"{said}{self._for(cohort)}{part * (cohort.figure != whole)}."
        if table.form == "proportion" and cohort.size:
            low, high = wilson(int(cohort.top or 0), cohort.size)
            said += f": {int(cohort.top or 0):,} of {counted(cohort.size, noun)}"
            said += f" (95% interval {low:.2%} to {high:.2%})" * has_interval(table)
        elif isinstance(table.measure, x.Share) and cohort.figure and table.beside:
            info = table.beside[0]
            own = cohort.values[info.name]
            sums = (own * cohort.figure, own) if table.measure.where else (own, own / cohort.figure)
            said += ": " + " of ".join(self.written(round(it, 2), info) for it in sums)
        elif cohort.size is not None and not self._counts_months():
            said += f", over {counted(cohort.size, noun)}"
        if whole is not None and whole != cohort.figure:
            said += f". The whole book's is {self.written(whole)}"
        if cohort.flags:
            said += f". Do not lean on it: this cohort is {' and '.join(cohort.flags)}"
        return f"{said}."

    def _counts_months(self) -> bool:
        """A flow or a movement reads a row for each month, and the ended loans too."""
        return any(scope.kind in ("flow", "movement") for scope in self.table.spans)

    def _of_the_whole_book(self) -> Any:
        """Where it is a fair comparison, and of the same date."""
        table, sliced = self.table, self.table.sliced
        dated = any(scope.kind != "fact" or scope.live for scope in table.spans)
        if table.figure is None or not sliced.where or sliced.tail:
            return None
        if dated and (sliced.axes or any(scope.kind == "movement" for scope in table.spans)):
            return None
        periods = tuple(it for it in sliced.where if isinstance(it, x.During) and dated)
        if any(isinstance(it, x.During) for it in x.walk(sliced.where)) and dated and not periods:
            return None
        return self.inquiry.values(table.measure, sliced.but(axes=(), where=periods)).get(())

    def _pair(self, order: str | None) -> str:
        table = self.table
        first, second = sorted(table.cohorts, key=lambda it: it.figure, reverse=order != "lowest")
        both = f"The {self._label} is {self._of(first)} against {self._of(second)}"
        if flagged := [it for it in table.cohorts if it.flags]:
            why = " and ".join(dict.fromkeys(flag for it in flagged for flag in it.flags))
            who = "both are" if len(flagged) == 2 else f"{table.name_of(flagged[0])} is"
            both += f", but {who} {why}, so neither is ranked"
        if not self.significance:
            return f"{both}."
        gap = first.figure - second.figure
        size = format_difference(gap, table.lead.unit, self.inquiry.model.currency)
        return f"{both}. The difference of {size} {verdict(self.significance)}."

    def _winner(self, ranked: list[Cohort], order: str) -> str:
        best = ranked[0]
        said = f"The {order} {self._label} is {self._of(best)}"
        if self.table.form == "proportion":
            said += f" ({int(best.top or 0):,} of {counted(best.size or 0, self._noun)})"
        if len(ranked) == 1:
            return f"{said}, but it is the only cohort that can be ranked."
        second = self.table.name_of(ranked[1])
        if ranked[1].figure == best.figure:
            return f"{said}, level with {second}."
        runner_up = f"{second} ({self.written(ranked[1].figure)})"
        if self.significance:
            return f"{said}. The gap to {runner_up} {verdict(self.significance)}."
        return f"{said}, followed by {runner_up}."

    def _series(self, ranked: list[Cohort]) -> str:
        first, *_, last = sorted(ranked, key=lambda it: it.code)
        said = f"The {self._label} goes from {self._of(first)} to {self._of(last)}"
        turns = [
            f"a {word} of {self._of(it)}"
            for word, it in (("high", ranked[0]), ("low", ranked[-1]))
            if it.figure not in (first.figure, last.figure)
        ]
        said += f", with {' and '.join(turns)}." if turns else "."
        if self.significance and self.significance.test == "trend":
            slope = yearly_trend(self.table, ranked)[0]
            pace = f"{'up' if slope > 0 else 'down'} {format_difference(slope, 'fraction')} a year"
            return f"{said} The straight-line trend, {pace}, {verdict(self.significance)}."
        return said + self._spread()

    def _range(self, ranked: list[Cohort]) -> str:
        said = f"The {self._label} runs from {self._of(ranked[-1])} to {self._of(ranked[0])}"
        if (overall := self._overall()) is not None:
            total = self.written(overall)
            together = "across them" if self.inquiry.query.having else "overall"
            said += (
                f", of {total} in all"
                if self.table.form == "tally"
                else f", and is {total} {together}"
            )
        return f"{said}.{self._spread()}"

    def _overall(self) -> float | None:
        """Sides may overlap, and balances are never added up over time."""
        table, cohorts = self.table, self.table.cohorts
        dated = any(scope.kind in ("balance", "movement") for scope in table.spans)
        if any(axis.sides or (axis.floats and dated) for axis in table.axes):
            return None
        if table.form == "tally":
            return float(sum(it.figure or 0 for it in cohorts))
        bottom = sum(it.bottom or 0 for it in cohorts)
        return sum(it.top or 0 for it in cohorts) / bottom if bottom else None

    def _spread(self) -> str:
        if not self.significance:
            return ""
        return f" The differences {verdict(self.significance, plural=True)}."

    def _unranked(self) -> str:
        cohorts = self.table.cohorts
        why = " or ".join(dict.fromkeys(flag for it in cohorts for flag in it.flags))
        said = f"These {len(cohorts):,} cohorts cannot be ranked by {self._label}"
        said += f": too many are {why}." if why else ": too few have the figures."
        if (overall := self._overall()) is not None:
            loans = counted(sum(it.size or 0 for it in cohorts), self._noun)
            said += f" Together it is {self.written(overall)} so far, of {loans}."
        return said
