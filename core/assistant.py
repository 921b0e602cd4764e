"""The entry point to Munshi's core: `ask` answers text, and `run` answers a Query."""

import time
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from core.answer import Answer, Step
from core.context import Context
from core.datasets.loadable import Pack, Progress, no_progress
from core.errors import MunshiError
from core.loans.language.book import ReadableBook
from core.query import (
    CaseQuery,
    CaseSearchQuery,
    CohortQuery,
    DeadlineQuery,
    DocumentQuery,
    HelpQuery,
    Job,
    Memory,
    ModelQuery,
    PredictQuery,
    ProvisionQuery,
    Query,
    Reading,
    RecoveryListQuery,
    RecoveryQuery,
    RemediesQuery,
    SparqlQuery,
    StatuteQuery,
    SynonymQuery,
    UnknownQuery,
)
from core.routing.followups.documents import follow_document
from core.routing.reader_model.settings import ReaderSettings
from core.routing.router import Router
from core.routing.wording import put_into_words
from core.services.backends import Backends
from core.services.data_loader import DataLoader
from core.services.guidance import (
    ask_which,
    asking_back,
    confirmed,
    decline,
    explain_unsupported,
    help_answer,
    synonyms_answer,
)
from core.services.overview import Overview
from core.services.records import UserRecords
from core.storage.conversations import Conversations
from core.storage.home import Home

if TYPE_CHECKING:
    from core.services.applications import Applications
    from core.services.book_loads import BookLoads
    from core.services.documents import Documents
    from core.services.judgments import Judgments
    from core.services.matters import MatterTracking
    from core.services.reader_model import ReaderModel
    from core.services.scheduling import Scheduling

MAX_QUESTION_CHARS = 12_500
"""12,000 characters of pasted facts, and the words that introduce them."""


class Assistant:
    """Answers questions, and offers a service for each job that is not a question.

    `home`, `backends` and `library` are for the operator's commands. Slack handlers use only the
    methods and services. A service that imports a backend's code is created on first use.
    """

    def __init__(self, home: Home, *, progress: Progress = no_progress) -> None:
        self.home = home
        self.backends = Backends(home)
        self.library = DataLoader(self.backends)
        self.conversations = Conversations(home.db)
        self.records = UserRecords(self.backends)
        self.overview = Overview(self.backends)
        self._progress = progress
        self._has_reader_model = ReaderSettings().reader_url is not None

    @cached_property
    def router(self) -> Router:
        return Router()

    @cached_property
    def applications(self) -> "Applications":
        from core.services.applications import Applications

        return Applications(self.backends, self.library)

    @cached_property
    def book_loads(self) -> "BookLoads":
        from core.services.book_loads import BookLoads

        return BookLoads(self.backends, self.library)

    @cached_property
    def documents(self) -> "Documents":
        from core.services.documents import Documents

        return Documents(self.backends)

    @cached_property
    def judgments(self) -> "Judgments":
        from core.services.judgments import Judgments

        return Judgments(self.backends, self.library)

    @cached_property
    def matters(self) -> "MatterTracking":
        from core.services.matters import MatterTracking

        return MatterTracking(self.home.db)

    @cached_property
    def reader_model(self) -> "ReaderModel":
        from core.services.reader_model import ReaderModel

        return ReaderModel(self.records.readings, self.router)

    @cached_property
    def schedules(self) -> "Scheduling":
        from core.services.scheduling import Scheduling

        return Scheduling(self.home.db, self.run)

    def ask(self, text: str, context: Context, *, job: Job | None = None) -> Answer | None:
        """None only for an unaddressed thread reply that was meant for somebody else."""
        started = time.perf_counter()
        reading = self.read(text, context, job=job)
        if reading is None:
            return None
        return _timed(self.respond(reading, context, question=text), started)

    def about_file(self, path: Path) -> Callable[[str], Answer]:
        """A function that answers questions about a file, of which nothing is stored."""
        document = self.documents.read(path)
        answer_to = self.documents.answering(document)

        def ask(question: str) -> Answer:
            if len(question) > MAX_QUESTION_CHARS:
                return self.run(_too_long(question), Context(), question=question)
            started = time.perf_counter()
            query = DocumentQuery(name=document.name, text=question)
            answer = answer_to(query).but(question=question, read_as=put_into_words(query))
            return _timed(answer, started)

        return ask

    def read(self, text: str, context: Context, *, job: Job | None = None) -> Reading | None:
        """Turn text into a query without running it, so that access can be checked first."""
        reading = self.read_by_grammar(text, context, job=job)
        if not (reading and self._has_reader_model and context.addressed and job != "predict"):
            return reading
        from core.services.reader_model import is_declined

        if not is_declined(reading) or len(text) > MAX_QUESTION_CHARS:
            return reading
        if self.router.is_about_a_person(text, self._book()):
            return reading
        if context.thread and reading != self.read_by_grammar(
            text, context.but(thread=None), job=job
        ):
            return reading  # it follows up on a question that the model would not see
        return self.reader_model.reread(text, reading, self._book())

    def read_by_grammar(
        self, text: str, context: Context, *, job: Job | None = None
    ) -> Reading | None:
        if len(text) > MAX_QUESTION_CHARS:
            return Reading(query=_too_long(text)) if context.addressed else None
        memory = self.conversations.recall(context)
        if (
            memory
            and not job
            and (about := follow_document(text, memory, addressed=context.addressed))
        ):
            return Reading(query=about)
        read = partial(
            self.router.read,
            text,
            memory=memory,
            find_cases=lambda name: self._find_cases(name, context),
            synonyms=self.records.synonyms.all,
            addressed=context.addressed,
            job=job,
        )
        book = self._book()
        reading = read(book=book)
        of_the_book = CohortQuery | PredictQuery | RecoveryQuery
        if book is None and reading and isinstance(reading.query, of_the_book):
            # "Since 2010" and "except Texas" depend on what the book holds.
            self.library.ensure_unless_loading("loans", self._progress)
            return read(book=self._book())
        return reading

    def add_act(self, name: str) -> tuple[str, ...]:
        """Pull one central Act, by its code or title, and return the lines of the report."""
        self._ensure("statutes")
        return self.library.pull_law("acts", only=[name]).lines

    def examples(self, context: Context) -> dict[str, tuple[Step, ...]]:
        """Questions that work on the loaded data and that the asker may ask, by heading."""
        questions = self.overview.examples(context)
        steps = {heading: self._as_steps(each, context) for heading, each in questions.items()}
        return {heading: each for heading, each in steps.items() if each}

    def describe(self, query: Query) -> str:
        """The query in words."""
        of_the_book = isinstance(query, CohortQuery | RecoveryListQuery | ModelQuery)
        book = self._book() if of_the_book else None
        return put_into_words(query, book.model if book else None)

    def respond(self, reading: Reading, context: Context, *, question: str = "") -> Answer:
        """Run a reading's query, or ask which was meant if it has rivals."""
        rivals = tuple(each for each in reading.rivals if context.areas.issuperset(each.areas))
        reading = reading.but(rivals=rivals)
        if not reading.rivals:
            answer = self.run(reading.query, context, question=question)
            if self._has_reader_model and context.addressed and answer.status == "not_found":
                answer = self._restated(reading, context, question) or answer
            allowed = [it for it in reading.suggestions if context.areas.issuperset(it.query.areas)]
            return self._remembered(asking_back(answer, allowed), context) if allowed else answer
        return self._remembered(ask_which(reading).but(question=question), context)

    def run(self, query: Query, context: Context, *, question: str = "") -> Answer:
        if query.model_reading:
            run = partial(self.run, context=context, question=question)
            return self.reader_model.answer(query, context, run)
        started = time.perf_counter()
        if isinstance(query, UnknownQuery) and "loans" not in context.areas:
            query = self._refusal_without_the_book(question, context)
        if isinstance(query, CohortQuery) and query.confirms:
            self.records.synonyms.confirm(query.confirms, context.user)
            query = query.but(confirms=None, remarks=(*query.remarks, confirmed(query.confirms)))
        answer = self._dispatch(query, context)
        notes = tuple(dict.fromkeys((*query.remarks, *answer.notes)))
        read_as = answer.read_as or self.describe(query)
        answer = answer.but(question=question, notes=notes, read_as=read_as)
        return _timed(self._remembered(answer, context), started)

    def remember(self, answer: Answer, context: Context) -> None:
        """Let the thread's next message follow up on this answer."""
        awaiting = answer.status == "needs_input"
        memory = Memory(query=answer.query, items=answer.items, awaiting_reply=awaiting)
        if isinstance(answer.query, DocumentQuery):
            memory = memory.but(document=answer.query)
        elif earlier := self.conversations.recall(context):
            memory = memory.but(document=earlier.document)
        self.conversations.remember(context, memory)

    def _restated(self, reading: Reading, context: Context, question: str) -> Answer | None:
        """Everyday words may find nothing in the Acts, where the statute's own terms would."""
        if restated := self.reader_model.restated(question, reading, self._book()):
            answer = self.run(restated, context.but(thread=None), question=question)
            return self._remembered(answer, context) if answer.status == "answered" else None
        return None

    def _remembered(self, answer: Answer, context: Context) -> Answer:
        # Small talk in the middle of a thread must not wipe what the thread is about.
        if context.thread and (answer.query.area or not self.conversations.recall(context)):
            self.remember(answer, context)
        return answer

    def _as_steps(self, questions: Iterable[str], context: Context) -> tuple[Step, ...]:
        """Those of the questions that can be read, and that the asker may ask."""
        alone = context.but(thread=None, addressed=True)
        readings = ((text, self.read_by_grammar(text, alone)) for text in questions)
        return tuple(
            Step(label=text, query=reading.query)
            for text, reading in readings
            if reading and reading.query.area and context.areas.issuperset(reading.query.areas)
        )

    def _refusal_without_the_book(self, question: str, context: Context) -> UnknownQuery:
        """A refusal can name the book's columns and values, so it is worded again without them."""
        if len(question) > MAX_QUESTION_CHARS:
            return _too_long(question)
        reading = self.router.read(question, memory=self.conversations.recall(context))
        if reading and isinstance(reading.query, UnknownQuery):
            return reading.query
        return UnknownQuery()

    def _dispatch(self, query: Query, context: Context) -> Answer:
        match query:
            case HelpQuery():
                of_the_book = "loans" in context.areas and self._book()
                contents = self.backends.loans.contents() if of_the_book else ()
                return help_answer(self.examples(context), contents)
            case UnknownQuery():
                return decline(query, self._as_steps(query.suggestions, context))
            case _ if query.unsupported:
                return explain_unsupported(query, self.describe(query.but(unsupported=())))
            case SynonymQuery():
                return synonyms_answer(query, self.records.synonyms)
            case CohortQuery():
                self._ensure("loans")
                return self.backends.loans.answer(query)
            case SparqlQuery():
                self._ensure("loans")
                return self.backends.graph.answer(query)
            case PredictQuery() | ModelQuery():
                self._ensure("loans")
                return self.backends.credit.answer(query, context)
            case StatuteQuery() | ProvisionQuery():
                self._ensure("statutes")
                return self._with_citing_cases(self.backends.statutes.answer(query), context)
            case DeadlineQuery():
                self._ensure("statutes")
                return self.backends.deadlines.answer(query)
            case RemediesQuery() | RecoveryListQuery():
                self._ensure("loans")
                return self.backends.recovery.answer(query)
            case DocumentQuery():
                return self.documents.answer(query, context)
            case CaseQuery():
                self._ensure("cases")
                return self.backends.cases.answer(query, context)

    def _with_citing_cases(self, answer: Answer, context: Context) -> Answer:
        lead = answer.query if isinstance(answer.query, ProvisionQuery) else None
        lead = lead or next((q for q in answer.items if isinstance(q, ProvisionQuery)), None)
        if lead is None or answer.status != "answered":
            return answer
        cases, name = self.backends.cases, f"{lead.act} {lead.section}"
        search = CaseSearchQuery(provision=(lead.act, lead.section))
        steps, notes = [], []
        if count := cases.count_citing(lead.act, lead.section, context):
            steps.append(Step(label=f"Cases citing {name} ({count:,})", query=search))
        if leading := cases.leading_on(lead.act, lead.section):
            steps.append(
                Step(label=f"Leading cases ({len(leading)})", query=search.but(part="leading"))
            )
            standing = [f"{case.title}, {case.citation}" for case in leading if not case.later]
            if standing and lead is answer.query:
                notes.append(f"Among its leading cases: {'; '.join(standing[:3])}.")
        return answer.but(steps=(*answer.steps, *steps), notes=(*answer.notes, *notes))

    def _book(self) -> ReadableBook | None:
        try:
            return self.backends.loans.readable()
        except MunshiError:
            return None  # a loan question will report it, and the others need no book

    def _find_cases(self, name: str, context: Context) -> list[str]:
        self.library.ensure_unless_loading("cases", self._progress)
        return self.backends.cases.find(name, context)

    def _ensure(self, pack: Pack) -> None:
        self.library.ensure(pack, self._progress)


def _too_long(text: str) -> UnknownQuery:
    return UnknownQuery(
        reason=f"That message has {len(text):,} characters. I read questions, pasted facts "
        "included, of up to 12,000. Upload a longer text as a file."
    )


def _timed(answer: Answer, started: float) -> Answer:
    return answer.but(elapsed_ms=round((time.perf_counter() - started) * 1000, 1))
