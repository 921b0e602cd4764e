"""From a question about the book to its answer."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from functools import cached_property
from typing import Any

from core.answer import Answer, Download, Step
from core.loans.answers import review
from core.loans.answers.breakdown import breakdown
from core.loans.answers.curves import follow_loans
from core.loans.answers.ecl import expected_loss
from core.loans.answers.finding import Finding
from core.loans.answers.gaps import explain_change, explain_gap, rank_drivers
from core.loans.answers.listing import single_loans
from core.loans.answers.next_steps import next_steps
from core.loans.answers.rolls import roll_rates
from core.loans.answers.sheets import Sheet, plain_sheet, workbook
from core.loans.engine.graph_reading import CohortGraph
from core.loans.engine.inquiry import Inquiry
from core.loans.engine.refusals import Lacking, Unanswerable, Undated
from core.loans.engine.results import CohortData
from core.loans.engine.stores import ParquetStore, RowStore
from core.loans.model.book import Book
from core.query import CohortQuery
from core.query import expressions as x
from core.text.exports import csv_text
from core.text.prose import capitalised, counted
from core.value import Value

_ANALYSES: dict[str, Callable[[Inquiry], Finding]] = {
    "table": breakdown,
    "gap": explain_gap,
    "change": explain_change,
    "drivers": rank_drivers,
    "curve": follow_loans,
    "roll": roll_rates,
    "ecl": expected_loss,
    "review": review.headlines,
}
_KEPT_ANSWERS = 128
_KEPT_ROWS = 60
_STATEMENTS_SHOWN = 3
_UNITS = "Rates and shares are fractions; interest rates and columns kept as percents are percents."


class Answerer:
    """A book never changes, so its small answers are kept."""

    def __init__(self, book: Book, store: RowStore | None = None) -> None:
        self.book = book
        self.store = store or ParquetStore(book)
        self.kept: dict[str, Answer] = {}

    @cached_property
    def graph(self) -> CohortGraph:
        return CohortGraph(self.book)

    def inquire(self, query: CohortQuery) -> Inquiry:
        # Rebuilding the graph for other default statuses costs far more than one slice does.
        return Inquiry(
            self.book, self.store, self.graph if self.book.graph_is_current else None, query
        )

    def answer(self, query: CohortQuery) -> Answer:
        key = query.id
        if (answer := self.kept.get(key)) is None:
            answer = self._answer(query)
            data = answer.data
            assert isinstance(data, CohortData)
            if len(data.rows) <= _KEPT_ROWS and not (query.listing or answer.download):
                if len(self.kept) >= _KEPT_ANSWERS:
                    self.kept.clear()
                self.kept[key] = answer
        return answer

    def _answer(self, query: CohortQuery) -> Answer:
        inquiry = self.inquire(query.but(page=0, remarks=()))
        try:
            finding = _find(inquiry)
        except Unanswerable as refusal:
            return Answer(
                query=query,
                status=refusal.status,
                read_as=inquiry.words.query(inquiry.asked),
                summary=str(refusal),
                data=CohortData(),
                source=self.book.source,
                steps=(*refusal.steps, *_instead(inquiry, refusal)),
            )
        answer = self._framed(query, inquiry, finding)
        if query.analysis == "review" and query.view in ("table", "xlsx"):
            return self._with_sections(answer, inquiry, finding)
        return answer

    def _framed(self, query: CohortQuery, inquiry: Inquiry, finding: Finding) -> Answer:
        plain = query.but(page=0, view="table", remarks=())
        engine = "SQL" if inquiry.fetcher.used_sql else "SPARQL"
        data = finding.data.but(engine=engine, currency=self.book.currency)
        shown = inquiry.asked
        if not (shown.measures or shown.listing) and shown.analysis in (
            "table",
            "gap",
            "change",
            "drivers",
        ):
            shown = shown.but(measures=inquiry.measures)
        answer = Answer(
            query=query,
            read_as=inquiry.words.query(shown),
            summary=finding.summary,
            data=data,
            notes=tuple(dict.fromkeys(filter(None, (*inquiry.notes, *finding.notes)))),
            source=self.book.source,
            items=tuple(finding.items),
        )
        if query.view == "query":
            return self._with_statement(answer, inquiry, data, plain)
        if query.view != "table":
            return _with_download(answer, inquiry, finding)
        page = max(0, min(query.page, finding.sheet.pages - 1))
        grid, text = finding.sheet.page(page)
        data = data.but(grid=grid, charts=() if page else data.charts)
        return answer.but(
            detail=text, data=data, steps=tuple(next_steps(inquiry, plain, finding, page))
        )

    def _with_statement(
        self, answer: Answer, inquiry: Inquiry, data: CohortData, plain: CohortQuery
    ) -> Answer:
        ran = list(dict.fromkeys(inquiry.fetcher.statements))
        ran = [it for it in ran if it.startswith("SELECT") == (data.engine == "SQL")]
        statement = ";\n\n".join(ran[:_STATEMENTS_SHOWN])
        summary = "This SPARQL ran on the graph of precomputed cohorts."
        if data.engine == "SQL":
            summary = f"This SQL ran in {self.store.name}, over the loans themselves."
        more = [f"{len(ran) - _STATEMENTS_SHOWN:,} more like these ran."] * (
            len(ran) > _STATEMENTS_SHOWN
        )
        return answer.but(
            summary=summary,
            detail=statement,
            data=data.but(statement=statement, charts=()),
            notes=(
                *more,
                "Shares, intervals, tests and order are worked out from what it returns.",
            ),
            steps=(Step(label="Show table", query=plain),),
        )

    def _with_sections(self, answer: Answer, inquiry: Inquiry, headlines: Finding) -> Answer:
        sheets: dict[str, Sheet[Any]] = {"Headlines": headlines.sheet}
        notes = [["Source", self.book.source], ["Question", answer.read_as], ["Units", _UNITS]]
        notes += [
            [capitalised(it.label), it.definition]
            for it in headlines.data.measures
            if it.definition
        ]
        sequel = []
        for name, query, posted in review.sections(inquiry):
            with suppress(Unanswerable):
                finding = _find(part := self.inquire(query))
                section = self._framed(query, part, finding)
                sheets[name] = finding.sheet
                notes += [[name, note] for note in (section.summary, *section.notes)]
                sequel += [section] * (posted and inquiry.asked.view == "table")
        sheets["Notes"] = plain_sheet(("About", "Note"), ("text", "text"), notes, None)
        download = Download(
            filename=f"monthly-review-{headlines.data.as_of}.xlsx", content=workbook(sheets)
        )
        steps = tuple(
            it for it in answer.steps if not it.label.startswith(("Download", "Show query"))
        )
        return answer.but(
            summary=headlines.summary, sequel=tuple(sequel), download=download, steps=steps
        )


def _find(inquiry: Inquiry) -> Finding:
    query = inquiry.asked
    ids = (it for it in map(inquiry.model.column, query.revealed) if it and it.type == "id")
    if "accounts" not in query.areas and (column := next(ids, None)):
        step = Step(label="Show it to me", query=query.but(names_accounts=True))
        raise Unanswerable(
            f"The {column.label} names single accounts, which are shown privately.",
            "needs_input",
            step,
        )
    return single_loans(inquiry) if query.listing else _ANALYSES[query.analysis](inquiry)


def _with_download(answer: Answer, inquiry: Inquiry, finding: Finding) -> Answer:
    query, sheet = inquiry.asked, finding.sheet
    words = [
        "loans" if query.listing else finding.data.measures[0].name,
        query.analysis.removeprefix("table"),
    ]
    name = re.sub(r"[^a-z0-9]+", "-", " ".join([*words, *query.keys])).strip("-")
    records = sheet.records()
    if query.view == "csv":
        download = Download(filename=f"{name}.csv", content=csv_text(records))
    else:
        about = [[line] for line in (answer.read_as, *answer.notes, answer.source)]
        sheets = {"Answer": sheet, "Notes": plain_sheet(["Notes"], ["text"], about, None)}
        download = Download(filename=f"{name}.xlsx", content=workbook(sheets))
    kind = "CSV" if query.view == "csv" else "workbook"
    summary = f"Here is the {kind}, with {counted(len(records) - 1, 'row')}. {_UNITS}"
    return answer.but(
        summary=summary, download=download, data=answer.data and answer.data.but(charts=())
    )


def _instead(inquiry: Inquiry, refusal: Unanswerable) -> Iterator[Step]:
    """The nearest question that this book can answer."""
    query, catalogue = inquiry.asked, inquiry.catalogue

    def offered(node: Value) -> Value:
        if isinstance(node, x.Named | x.InSegment):
            found = catalogue.absent.get(node.name) or catalogue.measure(node.name)
            if found and found.lacks and found.offer in (*catalogue.measures, *catalogue.segments):
                return node.but(name=found.offer)
        return node

    def by_disbursal(node: Value) -> Value:
        floats = isinstance(node, x.During | x.ByPeriod) and node.column is None
        return node.but(column="issue_d") if floats else node

    other = query
    if isinstance(refusal, Lacking):
        other = x.rewritten(query, offered)
    elif isinstance(refusal, Undated) and inquiry.model.has("issue_d"):
        last = inquiry.model.latest or date.max
        later = any(isinstance(it, x.During) and (it.start or last) > last for it in x.walk(query))
        other = query if later else x.rewritten(query, by_disbursal)
    if other != query:
        yield Step(label=inquiry.words.query(other), query=other)
