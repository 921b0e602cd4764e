"""What each metric is, as SQL over the columns that a book has."""

from collections.abc import Iterable
from dataclasses import dataclass

from core.loans.model.book import Book
from core.query import Metric
from core.text.prose import listed

OUTCOME_METRICS: tuple[Metric, ...] = (
    "default_rate",
    "default_count",
    "weighted_default_rate",
    "loss_rate",
    "net_return",
)
AVERAGED: dict[Metric, str] = {
    "avg_interest_rate": "int_rate",
    "avg_loan_amount": "loan_amnt",
    "avg_dti": "dti",
    "avg_income": "annual_inc",
}
_NEEDS: dict[Metric, tuple[str, ...]] = {
    **{metric: (column,) for metric, column in AVERAGED.items()},
    "default_rate": ("loan_status",),
    "default_count": ("loan_status",),
    "total_amount": ("loan_amnt",),
    "weighted_default_rate": ("loan_status", "loan_amnt"),
    "loss_rate": ("loan_status", "loan_amnt", "total_pymnt"),
    "net_return": ("loan_status", "loan_amnt", "total_pymnt"),
}


@dataclass(frozen=True)
class Ratio:
    """A metric that is one sum over another. A loan counts in both sums or in neither."""

    top: str
    bottom: str

    @property
    def value(self) -> str:
        return f"sum({self.top}) / nullif(sum({self.bottom}), 0)"

    @property
    def standard_error(self) -> str:
        """By the delta method."""
        y, x, r = self.top, self.bottom, f"({self.value})"
        squares = f"sum({y} * {y}) - 2 * {r} * sum({x} * {y}) + {r} ** 2 * sum({x} * {x})"
        return f"sqrt(greatest({squares}, 0)) / nullif(sum({x}), 0)"


class Mean(Ratio):
    def __init__(self, column: str) -> None:
        super().__init__(column, f"({column} IS NOT NULL)::INTEGER")

    @property
    def standard_error(self) -> str:
        return f"stddev_pop({self.top}) / sqrt(count({self.top}))"


class Measures:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._columns = set(book.facts.columns)
        self.principal = (
            "coalesce(funded_amnt, loan_amnt)" if "funded_amnt" in self._columns else "loan_amnt"
        )
        self.ratios = self._ratios()

    def lacking(self, metric: Metric) -> list[str]:
        """The columns that the metric needs and the book does not have."""
        needs = _NEEDS.get(metric, ())
        if metric == "loss_rate" and self._columns & {"charged_off_amnt", "total_rec_prncp"}:
            needs = needs[:-1]
        return [column for column in needs if column not in self._columns]

    def per_loan(self) -> dict[str, str]:
        """The terms of the weighted ratios, as columns over `finished` and `defaulted`."""
        columns = {}
        if not self.lacking("weighted_default_rate"):
            columns["finished_amount"] = "loan_amnt * finished"
            columns["defaulted_amount"] = "loan_amnt * defaulted"
        if not self.lacking("loss_rate"):
            lost = f"if(defaulted = 1, {self._unpaid()[0]}, 0)"
            columns["lost"] = f"CASE WHEN {self.principal} IS NULL THEN NULL ELSE {lost} END"
            columns["at_risk"] = f"if({lost} IS NULL, NULL, {self.principal} * finished)"
        if not self.lacking("net_return"):
            columns["gained"] = f"(total_pymnt - {self.principal}) * finished"
            columns["invested"] = f"if(total_pymnt IS NULL, NULL, {self.principal} * finished)"
        return columns

    def aggregates(self, metrics: Iterable[Metric], *, errors: bool) -> dict[str, str]:
        """The figures that every row has, and those of `metrics`, with their standard errors."""
        figures = {
            "loan_count": "count(*)",
            "finished_count": "sum(finished)",
            "default_count": "sum(defaulted)",
            **{m: f"avg({column})" for m, column in AVERAGED.items() if m in self.ratios},
            **({} if self.lacking("total_amount") else {"total_amount": "sum(loan_amnt)"}),
        }
        for metric in metrics:
            if metric in self.ratios and metric != "default_rate":
                ratio = self.ratios[metric]
                figures.setdefault(metric, ratio.value)
                if errors:
                    figures[f"{metric}_error"] = ratio.standard_error
        return figures

    def definition(self, metric: Metric) -> str:
        outcomes = self._book.outcomes
        defaults = listed(
            list(outcomes.defaulted or self._book.settings.default_statuses), last="or"
        )
        finished = listed(list(outcomes.finished), last="or") or "none yet"
        of_finished = f"finished loans ({finished})"
        match metric:
            case "weighted_default_rate":
                return (
                    f"Amount-weighted default rate is the amount of defaulted loans ({defaults}) "
                    f"over the amount of {of_finished}."
                )
            case "loss_rate":
                return (
                    f"Loss rate is {self._unpaid()[1]} on defaulted loans ({defaults}), over the "
                    f"principal of {of_finished}."
                )
            case "net_return":
                return (
                    f"Net return is all that was received less the principal, over the principal "
                    f"of {of_finished}. It is not annualised, and is before costs."
                )
        return f"Default rate is defaults ({defaults}) over {of_finished}."

    def _unpaid(self) -> tuple[str, str]:
        """What a defaulted loan lost, from the best evidence in the book, and that in words."""
        recovered = "recoveries" in self._columns
        if "total_rec_prncp" in self._columns:
            owed, words = f"{self.principal} - total_rec_prncp", "unpaid principal"
        elif "charged_off_amnt" in self._columns:
            owed, words = "charged_off_amnt", "the amount charged off"
        else:
            owed, words = f"{self.principal} - total_pymnt", "principal less all payments"
            recovered = False  # they are among the payments
        if recovered:
            owed, words = f"{owed} - coalesce(recoveries, 0)", f"{words} less recoveries"
        return f"if({owed} < 0, 0, {owed})", words

    def _ratios(self) -> dict[Metric, Ratio]:
        ratios: dict[Metric, Ratio] = {
            "default_rate": Ratio("defaulted", "finished"),
            **{metric: Mean(column) for metric, column in AVERAGED.items()},
            "weighted_default_rate": Ratio("defaulted_amount", "finished_amount"),
            "loss_rate": Ratio("lost", "at_risk"),
            "net_return": Ratio("gained", "invested"),
        }
        return {metric: ratio for metric, ratio in ratios.items() if not self.lacking(metric)}
