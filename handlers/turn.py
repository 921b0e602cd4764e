"""A Turn is one request being handled. Features use it to check access, answer and reply."""

import json
import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta

from blocks import controls, kit, notices
from blocks.kit import Block
from blocks.message import Message
from blocks.render import render
from core.answer import Answer
from core.context import Context, RequestKey
from core.errors import UnavailableError
from core.query import ALL_AREAS, Area, Job, Query, Reading
from core.storage.audit import AuditEntry
from core.storage.inbox import Item
from core.storage.schema import now
from handlers.access import Refused, is_personal
from handlers.delivery.client import Rejected, SlackUnavailable
from handlers.delivery.directory import Person
from handlers.delivery.reply import Receipts, Reply
from handlers.pools import Pool
from handlers.request import Request, with_origin
from handlers.services import Services
from handlers.settings import Permission

log = logging.getLogger(__name__)

NOTICE_AFTER = 0.9
"""Seconds of work after which it is shown to be under way."""
_AUDITED_CHARS = 12_500

Work = Callable[["Turn"], None]
Controls = Callable[["Turn", Answer], Sequence[Block]]
"""Gives a feature's buttons for an answer."""


class Turn:
    def __init__(
        self,
        services: Services,
        controls: Sequence[Controls],
        request: Request,
        item: Item | None = None,
        receipts: Receipts | None = None,
    ) -> None:
        self.services = services
        self.assistant = services.assistant
        self.request = request
        self.item = item
        self.at = item.at if item else now()
        self.key = RequestKey(id=request.id, at=self.at)
        self.out = Reply(request, services.web, services.directory, receipts)
        self.action = request.name or ("edit" if request.edited else request.kind)
        """What the audit log calls this turn."""
        self.meant_for_bot = request.addressed
        """A thread reply may be for a colleague. Until that is known, nothing is said or kept."""
        self.next: tuple[Pool, Work] | None = None
        self.notice_due: float | None = None
        self.recorded = False
        self._controls = controls
        self._question = request.words
        self._person: Person | None = None
        self._query: Query | None = None

    @property
    def person(self) -> Person:
        """Raises Refused unless they may use Munshi."""
        return self._person or self.admit()

    @property
    def context(self) -> Context:
        """Scoped to where the reply goes, so that no other conversation's uploads are shown."""
        return Context(
            user=self.request.user,
            conversation=self.out.channel,
            thread=self.out.thread,
            addressed=self.request.addressed,
            request=self.key,
        )

    @property
    def areas(self) -> frozenset[Area]:
        """The areas that the asker may use here."""
        return frozenset(area for area in ALL_AREAS if self.may(area))

    def admit(self) -> Person:
        person = self.services.access.admit(self.request)
        limit = self.services.settings.rate_limit
        minute = (self.at - timedelta(minutes=1), self.at)
        if self.item and self.assistant.records.inbox.count(person.id, *minute) > limit:
            raise Refused(
                f"You have reached the limit of {limit:,} requests a minute. "
                "Please wait a minute, then ask again.",
                outcome="rate_limited",
            )
        self._person = person
        return person

    def require(self, needed: Permission | Query) -> None:
        """Raises Refused unless the asker may use this area, or run this query, here."""
        if not isinstance(needed, str):
            self._query = needed
        person = self.person
        for permission in (needed,) if isinstance(needed, str) else needed.areas:
            self.services.access.require(person, self.request, permission)

    def may(self, needed: Permission | Query) -> bool:
        try:
            for permission in (needed,) if isinstance(needed, str) else needed.areas:
                self.require(permission)
        except Refused:
            return False
        return True

    def begin(self, area: Permission | None) -> None:
        """Treat the request as meant for the bot. Raises Refused unless the asker may go on."""
        self.meant_for_bot = True
        if self._person is None:
            self.admit()
        if area:
            self.require(area)

    def then(self, pool: Pool, work: Work) -> None:
        """Go on in another pool once the present function has returned."""
        self.next = (pool, work)
        self.expect_delay()

    def expect_delay(self) -> None:
        """If no reply is out within a second from now, show that the work is under way."""
        if self.meant_for_bot and self.request.kind != "event":
            self.notice_due = self.notice_due or time.monotonic() + NOTICE_AFTER

    def ask(self, text: str, *, job: Job | None = None) -> None:
        """Go on to read a question, and answer it if the asker may have that answer."""

        def read(turn: Turn) -> None:
            if reading := self.assistant.read(text, self.context, job=job):
                self.answer(reading)

        self.then("reading", read)

    def answer(self, asked: Query | Reading, *, above: Sequence[Block] = ()) -> None:
        """Go on to run a query in its area's pool, and show the answer."""
        reading = asked if isinstance(asked, Reading) else Reading(query=asked)
        self.meant_for_bot = True
        self._query = reading.query
        there = self._turn_to_show(reading.query, *reading.rivals)
        there.require(reading.query)
        pool = "loans" if reading.rivals else pool_for(reading.query)

        def respond(turn: Turn) -> None:
            context = there.context
            if reading.rivals or not reading.query.area:  # help, refusals and choices
                context = context.but(areas=there.areas)
            if (
                self.request.edited
                and self.item
                and self.assistant.records.inbox.was_followed(self.item)
            ):
                context = context.but(thread=None)  # the thread has moved on, and keeps its memory
            with self.services.computing[pool]:
                self.services.pause.wait()
                answer = self.assistant.respond(reading, context, question=self.request.words)
            self._show_in(there, answer, above)

        self.then(pool, respond)

    def show(self, answer: Answer, *, above: Sequence[Block] = ()) -> None:
        """Deliver an answer with its buttons. A new message starts a thread that remembers it."""
        self._show_in(self, answer, above)

    def _turn_to_show(self, *queries: Query) -> "Turn":
        """This turn, unless others would see single loans: then one in direct messages."""
        if self.request.seen_by_others and any(map(is_personal, queries)):
            self.begin(None)
            return self.elsewhere(None)
        return self

    def _show_in(self, there: "Turn", answer: Answer, above: Sequence[Block]) -> None:
        there = there._turn_to_show(answer.query)
        if there is self:
            self._deliver(answer, above)
            return
        there._deliver(answer, above=())
        self.recorded = True
        self.tell("That is about single loans, so the answer is in your direct messages with me.")

    def _deliver(self, answer: Answer, above: Sequence[Block]) -> None:
        message = self.prepare(answer, above=above)
        if answer.download and not answer.sequel:
            self.upload(answer.download.filename, answer.download.as_bytes)
        ts = self.out.send(message)
        if answer.sequel:
            self._deliver_sequel(answer, ts)
        if ts and not self.out.thread:
            with suppress(UnavailableError):  # the answer is out, and an apology must not follow
                self.assistant.remember(answer, self.context.but(thread=ts))
        seconds = (now() - self.at).total_seconds()
        told = {"route": answer.query.route, "status": answer.status, "seconds": round(seconds, 3)}
        log.info("answered", extra={"request": self.request.id} | told)
        if self.services.observe:
            self.services.observe(answer.query.route, answer.status, seconds)

    def _deliver_sequel(self, answer: Answer, ts: str | None) -> None:
        """In the answer's thread. A private reply has none, so one is begun in direct messages."""
        out = self.out
        if ts is None:
            out = self.elsewhere(None).out
            ts = out.send(render(answer))
        thread = self.elsewhere(out.channel, thread=out.thread or ts)
        for part in answer.sequel:
            self.offer(*part.offered)
            thread.reply(render(part))
        if answer.download:
            thread.upload(answer.download.filename, answer.download.as_bytes)

    def prepare(self, answer: Answer, *, above: Sequence[Block] = ()) -> Message:
        """Check, record and draw an answer, and store the queries that its buttons name."""
        self.require(answer.query)
        buttons = [b for make in self._controls for b in make(self, answer)]
        below = controls.rows(buttons, self.request.id)
        if answer.download and self.out.delivery == "private":
            below.insert(0, kit.note("The file is in your direct messages with me."))
        if answer.query.route == "help":
            below.insert(0, controls.COMMANDS)
        self.offer(*answer.offered)
        self.record(answer.status)
        return render(answer, above=above, below=below)

    def offer(self, *queries: Query) -> None:
        """Store queries, so that buttons can name them."""
        self.assistant.conversations.save_queries(queries, user=self.request.user)

    def reply(self, message: Message | str) -> None:
        """Where the request's answers go: its thread, privately, or to direct messages."""
        self.out.send(_as_message(message))

    def tell(self, message: Message | str) -> None:
        """Like `reply`, but after a click only the person who clicked sees it."""
        self.out.aside(_as_message(message))

    def replace(self, message: Message | str) -> None:
        """Overwrite the message whose button was clicked."""
        self.out.replace_clicked(_as_message(message))

    def upload(self, filename: str, content: bytes | str) -> None:
        self.out.upload(filename, content)

    def open(self, view: Block) -> None:
        """Open a modal. Slack allows three seconds from the click, so stay in the quick pool."""
        view = with_origin(view, self.request.conversation)
        try:
            self.services.web.call(
                "views.open", retry_for=2, trigger_id=self.request.trigger_id, view=view
            )
        except (Rejected, SlackUnavailable) as error:
            if isinstance(error, Rejected) and "trigger" not in error.code:
                raise
            self.tell("Sorry, I could not open the form in time. Please try again.")

    def publish(self, view: Block) -> None:
        """Replace the asker's Home tab."""
        self.services.web.call("views.publish", retry_for=10, user_id=self.request.user, view=view)

    def elsewhere(self, conversation: str | None, *, thread: str | None = None) -> "Turn":
        """The same person's turn in another conversation, or else in their direct messages."""
        request = Request(
            id=f"{self.request.id}-{conversation or 'direct'}",
            kind=self.request.kind,
            name=self.action,
            user=self.request.user,
            team=self.request.team,
            conversation=conversation or self.request.conversation,
            delivery="thread" if conversation else "direct",
            thread=thread,
        )
        turn = Turn(self.services, self._controls, request)
        turn.at, turn.key, turn._question = self.at, self.key, self._question
        turn.out.resume(None, unsure=bool(self.item and self.item.takeovers))
        return turn

    def on_home_tab(self) -> "Turn":
        """The same person's turn on their Home tab, which only they see."""
        request = self.request.but(conversation="", delivery="direct")
        return Turn(self.services, self._controls, request)

    def record(self, outcome: str) -> None:
        """Write this turn's entry in the audit log."""
        request, query = self.request, self._query
        question = self._question or ", ".join(file.name for file in request.files)
        entry = AuditEntry(
            id=request.id,
            at=self.at,
            user_id=request.user,
            conversation=request.conversation,
            thread=request.thread,
            action=self.action,
            question=question[:_AUDITED_CHARS],
            route=query.route if query else "",
            reading=json.dumps(query.reading(), ensure_ascii=False) if query else "",
            outcome=outcome,
            areas=" ".join(query.areas) if query else "",
        )
        self.assistant.records.audit.record(entry)
        self.recorded = True


def pool_for(query: Query) -> Pool:
    """SPARQL may run to its time limit, so it waits with the slow legal work.

    Recovery reads the book, whose database may be slow, so it must not.
    """
    if "law" in query.areas and query.route != "recovery":
        return "law"
    return "credit" if "credit" in query.areas else "loans"


def _as_message(message: Message | str) -> Message:
    return notices.notice(message) if isinstance(message, str) else message
