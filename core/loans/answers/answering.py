"""From a cohort query to its answer."""

import re

from core.answer import Answer, Download, Step
from core.loans.answers.breakdown import breakdown
from core.loans.answers.curves import default_curves
from core.loans.answers.finding import Finding
from core.loans.answers.gaps import explain_gap
from core.loans.answers.next_steps import next_steps
from core.loans.engine.cohorts import Cohorts
from core.loans.engine.results import CohortData
from core.loans.engine.selection import Unanswerable, column_label, select
from core.loans.model.book import Book
from core.loans.model.fixed_formats import metric_label
from core.query import CohortQuery, Metric
from core.text.exports import csv_text
from core.text.prose import counted, listed

_ANALYSES = {"table": breakdown, "gap": explain_gap, "curve": default_curves}
_KEPT_ANSWERS = 128
_KEPT_ROWS = 60
_ENGINES = {
    "SPARQL": "This SPARQL ran on the graph of precomputed cohorts.",
    "SQL": "This SQL ran in DuckDB, over the loans themselves.",
}


class Answerer:
    """A book never changes, so the small answers that come from its graph are kept."""

    def __init__(self, book: Book) -> None:
        self.cohorts = Cohorts(book)
        self._kept: dict[str, Answer] = {}

    def answer(self, query: CohortQuery) -> Answer:
        key = query.id
        if (answer := self._kept.get(key)) is None:
            answer = _answer(self.cohorts, query)
            data = answer.data
            assert isinstance(data, CohortData)
            if data.engine == "SPARQL" and len(data.rows) <= _KEPT_ROWS:
                if len(self._kept) >= _KEPT_ANSWERS:
                    self._kept.clear()
                self._kept[key] = answer
        return answer


def _answer(cohorts: Cohorts, query: CohortQuery) -> Answer:
    frame = Answer(query=query, summary="", source=cohorts.book.source)
    plain = query.but(page=0, view="table", remarks=())
    try:
        selection = select(query, cohorts.book)
        finding = _ANALYSES[query.analysis](cohorts, plain, selection, _metric(cohorts, query))
    except Unanswerable as refusal:
        return frame.but(status=refusal.status, summary=str(refusal), data=CohortData())
    back = (Step(label="Show table", query=plain),)
    if query.view == "query":
        return frame.but(
            summary=_ENGINES[finding.data.engine or "SQL"],
            detail=finding.statement,
            data=finding.data.but(statement=finding.statement),
            notes=("Intervals, tests and order are worked out from the figures that it returns.",),
            steps=back,
        )
    notes = (*selection.notes, *finding.notes)
    if query.view == "csv":
        download, summary = _download(query, finding)
        return frame.but(summary=summary, data=finding.data, notes=notes, download=download)
    page = max(0, min(query.page, finding.sheet.pages - 1))
    grid, text = finding.sheet.page(page)
    return frame.but(
        summary=finding.summary,
        detail=text,
        data=finding.data.but(grid=grid),
        notes=notes,
        steps=tuple(next_steps(cohorts, plain, finding, page)),
    )


def _metric(cohorts: Cohorts, query: CohortQuery) -> Metric:
    lacking = cohorts.measures.lacking
    if query.metric is None:
        # Within one status the default rate is all or nothing, which tells nobody anything.
        by_status = "status" in (*query.group_by, *query.filters)
        counts = query.analysis == "table" and (by_status or lacking("default_rate"))
        metric: Metric = "loan_count" if counts else "default_rate"
    else:
        metric = query.metric
    if absent := lacking(metric):
        columns = listed([column_label(column) for column in absent], last="or")
        reason = f"The loaded book has no {columns} column, so it gives no {metric_label(metric)}."
        raise Unanswerable("unsupported", reason)
    return metric


def _download(query: CohortQuery, finding: Finding) -> tuple[Download, str]:
    records = finding.sheet.records()
    words = [finding.data.metric, query.analysis.removeprefix("table"), *query.group_by]
    name = re.sub(r"[^a-z0-9]+", "-", " ".join(words)).strip("-")
    summary = (
        f"Here is the CSV, with {counted(len(records) - 1, 'row')}. Default, loss and return "
        "rates and shares are fractions; interest rate and DTI are percents."
    )
    return Download(filename=f"{name}.csv", content=csv_text(records)), summary
