"""The sentence that answers a cohort question."""

from dataclasses import dataclass

from core.loans.analyses.ranking import TALLIES, contenders, flags
from core.loans.analyses.significance import default_trend, is_series
from core.loans.engine.results import CohortRow, Key, Significance
from core.loans.model.dimensions import value_phrase
from core.loans.model.fixed_formats import format_difference, format_metric, metric_label
from core.query import Metric
from core.text.prose import counted


def name_of(key: Key) -> str:
    return " · ".join(value_phrase(name, value) for name, value in key.items())


def verdict(significance: Significance, *, plural: bool = False) -> str:
    p_value = significance.p_value
    shown = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.{3 if p_value < 0.1 else 2}f}"
    if not significance.significant:
        return f"could be noise ({shown})"
    return f"{'are' if plural else 'is'} more than noise ({shown})"


@dataclass(frozen=True)
class Narrator:
    metric: Metric
    currency: str | None
    significance: Significance | None = None

    @property
    def _label(self) -> str:
        return metric_label(self.metric)

    def summary(self, rows: list[CohortRow], order: str | None, whole_book: CohortRow) -> str:
        if all(row.figure(self.metric) is None for row in rows):
            loans = counted(sum(row.loan_count for row in rows), "loan")
            why = "has finished" if not any(r.finished_count for r in rows) else "has the figures"
            return f"There is no {self._label} to give: of {loans}, none {why}."
        if len(rows) == 1:
            return self._single(rows[0], whole_book)
        if len(rows) == 2 and all(row.figure(self.metric) is not None for row in rows):
            return self._pair(rows, order)
        sound = contenders(rows, self.metric)
        if len(sound) < (1 if order else 2):
            return self._unranked(rows)
        if order:
            return self._winner(sound if order == "highest" else sound[::-1], order)
        if is_series(tuple(rows[0].key)):
            return self._series(sound)
        return self._range(sound, rows)

    def _figure(self, row: CohortRow) -> str:
        return format_metric(self.metric, row.figure(self.metric), self.currency)

    def _of(self, row: CohortRow) -> str:
        return f"{self._figure(row)} for {name_of(row.key)}"

    def _single(self, row: CohortRow, whole_book: CohortRow) -> str:
        subject = f"The {self._label}" + (f" for {name_of(row.key)}" if row.key else "")
        said = f"{subject} is {self._figure(row)}"
        if self.metric == "loan_count":
            said = (
                f"There {'is' if row.loan_count == 1 else 'are'} {counted(row.loan_count, 'loan')}"
            )
            said += f" for {name_of(row.key)}" if row.key else ""
            if row.loan_count < whole_book.loan_count:
                share = row.loan_count / whole_book.loan_count
                said += f", {share:.2%} of the book's {whole_book.loan_count:,}"
            return f"{said}."
        if self.metric == "default_rate":
            said += (
                f": {row.default_count:,} of {counted(row.finished_count, 'finished loan')} "
                f"(95% interval {row.default_rate_low:.2%} to {row.default_rate_high:.2%})"
            )
        elif self.metric == "default_count":
            said += f", of {counted(row.finished_count, 'finished loan')}"
        elif self.metric == "share" and row.share:
            said += f": {row.loan_count:,} of {round(row.loan_count / row.share):,}"
        else:
            said += f", over {counted(row.loan_count, 'loan')}"
        if row.loan_count < whole_book.loan_count and self.metric != "share":
            said += f". The whole book's is {self._figure(whole_book)}"
        if flagged := flags(row, self.metric):
            said += f". Do not lean on it: this cohort is {' and '.join(flagged)}"
        return f"{said}."

    def _pair(self, rows: list[CohortRow], order: str | None) -> str:
        first, second = sorted(
            rows, key=lambda row: row.figure(self.metric) or 0, reverse=order != "lowest"
        )
        gap = (first.figure(self.metric) or 0) - (second.figure(self.metric) or 0)
        both = f"The {self._label} is {self._of(first)} against {self._of(second)}"
        if flagged := [row for row in rows if flags(row, self.metric)]:
            why = " and ".join(dict.fromkeys(f for r in flagged for f in flags(r, self.metric)))
            who = "both are" if len(flagged) == 2 else f"{name_of(flagged[0].key)} is"
            both += f", but {who} {why}, so neither is ranked"
        if not self.significance:
            return f"{both}."
        size = format_difference(self.metric, gap, self.currency)
        return f"{both}. The difference of {size} {verdict(self.significance)}."

    def _winner(self, ranked: list[CohortRow], order: str) -> str:
        best = ranked[0]
        said = f"The {order} {self._label} is {self._of(best)}"
        if self.metric == "default_rate":
            said += f" ({best.default_count:,} of {counted(best.finished_count, 'finished loan')})"
        if len(ranked) == 1:
            return f"{said}, but it is the only cohort that can be ranked."
        runner_up = f"{name_of(ranked[1].key)} ({self._figure(ranked[1])})"
        if ranked[1].figure(self.metric) == best.figure(self.metric):
            return f"{said}, level with {name_of(ranked[1].key)}."
        if self.significance:
            return f"{said}. The gap to {runner_up} {verdict(self.significance)}."
        return f"{said}, followed by {runner_up}."

    def _series(self, sound: list[CohortRow]) -> str:
        first, *_, last = sorted(sound, key=lambda row: str(*row.key.values()))
        said = f"The {self._label} goes from {self._of(first)} to {self._of(last)}"
        turns = [
            f"a {word} of {self._of(row)}"
            for word, row in (("high", sound[0]), ("low", sound[-1]))
            if row is not first and row is not last
        ]
        said += f", with {' and '.join(turns)}." if turns else "."
        if self.significance and self.significance.test == "trend":
            slope = default_trend(sound)[0]
            pace = f"{'up' if slope > 0 else 'down'} {format_difference(self.metric, slope)} a year"
            return f"{said} The straight-line trend, {pace}, {verdict(self.significance)}."
        return said + self._spread()

    def _range(self, sound: list[CohortRow], rows: list[CohortRow]) -> str:
        said = f"The {self._label} runs from {self._of(sound[-1])} to {self._of(sound[0])}"
        if self.metric == "default_rate":
            overall = sum(r.default_count for r in rows) / sum(r.finished_count for r in rows)
            said += f", and is {overall:.2%} overall"
        elif self.metric in TALLIES and self.metric != "share":
            total = sum(row.figure(self.metric) or 0 for row in rows)
            said += f", of {format_metric(self.metric, total, self.currency)} in all"
        return f"{said}.{self._spread()}"

    def _spread(self) -> str:
        if not self.significance:
            return ""
        return f" The differences {verdict(self.significance, plural=True)}."

    def _unranked(self, rows: list[CohortRow]) -> str:
        why = " or ".join(dict.fromkeys(flag for row in rows for flag in flags(row, self.metric)))
        said = f"These {len(rows):,} cohorts cannot be ranked by {self._label}"
        said += f": too many are {why}." if why else ": too few have the figures."
        finished = sum(row.finished_count for row in rows)
        if self.metric == "default_rate" and finished:
            rate = sum(row.default_count for row in rows) / finished
            said += f" Together it is {rate:.2%} so far, of {counted(finished, 'finished loan')}."
        return said
