"""Runs stored requests on the worker pools: in order within a thread, and again after a crash."""

import logging
import threading
import time
from contextlib import suppress
from functools import partial

from cachetools import LRUCache
from pydantic import ValidationError

from core.errors import MunshiError, UnavailableError
from core.storage.inbox import Inbox, Item
from core.storage.schema import now
from handlers.access import Refused
from handlers.delivery.client import Abandoned
from handlers.failures import explain
from handlers.intake.heartbeat import BEAT_SECONDS, Heartbeat
from handlers.intake.inbox_writer import InboxWriter, NotAccepted
from handlers.intake.twins import MentionTwins
from handlers.pools import Pool, Pools, Task
from handlers.registry import HandlerRegistry
from handlers.request import Request
from handlers.services import Services
from handlers.turn import Turn, Work

log = logging.getLogger(__name__)

MAX_TAKEOVERS = 2
"""A request that was interrupted more often than this may be what crashes the workers."""
BURST = 50
"""With more requests active, "under way" notices would use up the rate limit that answers need."""
_TICK_SECONDS = 0.1
_BUSY = "I am too busy to take that on just now. Please ask again in a minute."


class _Receipts:
    """A reply goes out even when the database is away, so failing to note it is no error."""

    def __init__(self, inbox: Inbox, item: Item) -> None:
        self._inbox = inbox
        self._item = item

    def sending(self) -> None:
        with suppress(UnavailableError):
            if not self._inbox.begin_reply(self._item):
                raise Abandoned

    def sent(self, ts: str) -> None:
        with suppress(UnavailableError):
            self._inbox.note_reply(self._item, ts)


class Dispatcher:
    def __init__(self, services: Services, registry: HandlerRegistry, begin: Work) -> None:
        self._new_turn = partial(Turn, services, registry.control_makers)
        self._pause = services.pause
        self._begin = begin
        self._inbox = services.assistant.records.inbox
        self._limit = services.settings.queue_limit
        self._writer = InboxWriter(self._inbox, services.pause)
        self._heartbeat = Heartbeat(self._inbox)
        self._pools = Pools()
        self._twins = MentionTwins()
        self._changed = threading.Condition()
        self._active: set[Turn] = set()
        self._held: dict[tuple[str, str | None], list[Turn]] = {}
        """Messages waiting for an earlier one, by thread."""
        self._unrecorded: list[tuple[Item, str | None]] = []
        self._seen: LRUCache[str, bool] = LRUCache(2000)
        """Recent ids, so that a duplicate is dropped without a write, even with no database."""
        self._draining = False
        self._stopped = services.web.closed

    def start(self) -> None:
        self._pools.start()
        self._writer.start()
        self._beat()
        for name, step, seconds in (
            ("heartbeat", self._beat, BEAT_SECONDS),
            ("mentions-due", self._twins.start_overdue, _TICK_SECONDS),
            ("notices-due", self._show_progress, _TICK_SECONDS),
        ):
            threading.Thread(
                target=self._repeat, args=(step, seconds), name=name, daemon=True
            ).start()

    def stop(self, timeout: float) -> None:
        self._draining = True
        with self._changed:
            self._changed.wait_for(lambda: not self._active, timeout)
        self._stopped.set()
        self._writer.close()
        self._pools.stop()
        with suppress(UnavailableError):
            self._record_finished()
            self._heartbeat.stop()

    def pending(self) -> int:
        return len(self._active)

    def accept(self, request: Request) -> None:
        """Store a request and queue it. When this returns, it may be acknowledged."""
        if self._stopped.is_set() or self._pools.waiting("notices") >= max(self._limit, 2000):
            raise NotAccepted
        self._store(request)
        if request.kind == "message" and request.addressed and not request.awaits_twin:
            self._twins.stored(request)

    def _store(self, request: Request) -> None:
        with self._changed:
            if request.id in self._seen:
                return
        item = Item(
            id=request.id,
            user_id=request.user,
            conversation=request.conversation,
            thread=request.thread,
            message=request.message,
            request=request.model_dump_json(),
            worker=self._heartbeat.worker,
            at=now(),
        )
        try:
            new = self._writer.store(item)
        except UnavailableError as error:
            if not request.addressed:
                raise
            self._apologise(request, item, error)
        else:
            if new:
                self._start(request, item)

    def _apologise(self, request: Request, item: Item, error: Exception) -> None:
        with self._changed:
            if request.id in self._seen:
                return
            self._seen[request.id] = True
            self._active.add(turn := self._new_turn(request, item))
        self._reject(turn, error)

    def _start(self, request: Request, item: Item) -> None:
        turn = self._new_turn(request, item, _Receipts(self._inbox, item))
        turn.out.resume(item.reply, unsure=item.replying)
        with self._changed:
            self._seen[request.id] = True
            self._active.add(turn)
        if request.awaits_twin and not item.takeovers:
            self._twins.after_twin(request, partial(self._enqueue, turn, item))
        else:
            self._enqueue(turn, item)

    def _enqueue(self, turn: Turn, item: Item) -> None:
        request = turn.request
        with self._changed:
            held = sum(map(len, self._held.values()))
        if item.takeovers > MAX_TAKEOVERS:
            self._reject(turn, MunshiError("I was interrupted while working on that"))
        elif request.kind != "message":
            self._queue(turn, "quick", self._begin)
        elif request.message == request.thread and not (request.edited or request.attached):
            self._queue(turn, "reading", self._begin)
        elif held >= self._limit:
            self._reject(turn, Refused(_BUSY, outcome="busy"))
        else:
            self._queue(turn, "reading", self._begin, in_order=True)

    def _queue(self, turn: Turn, pool: Pool, work: Work, *, in_order: bool = False) -> None:
        if self._pools.waiting(pool) >= self._limit:
            self._reject(turn, Refused(_BUSY, outcome="busy"))
        elif in_order:
            self._pools.submit(pool, partial(self._run_in_order, turn))
        else:
            self._pools.submit(pool, partial(self._run, turn, work))

    def _reject(self, turn: Turn, error: Exception) -> None:
        self._pools.submit("notices", partial(self._run, turn, partial(explain, error=error)))

    def _run_in_order(self, turn: Turn) -> None:
        if not self._must_wait(turn):
            self._run(turn, self._begin)
            return
        thread = (turn.request.conversation, turn.request.thread)
        with self._changed:
            self._held.setdefault(thread, []).append(turn)
        if not self._must_wait(turn):  # the one before may have finished meanwhile
            self._release(thread)

    def _must_wait(self, turn: Turn) -> bool:
        with suppress(UnavailableError):
            return bool(turn.item and self._inbox.must_wait(turn.item))
        return False

    def _release(self, thread: tuple[str, str | None]) -> None:
        """Let the earliest message that is held in a thread try again."""
        with self._changed:
            held = self._held.pop(thread, [])
            held.sort(key=lambda turn: (turn.request.message, turn.at))
            if held[1:]:
                self._held[thread] = held[1:]
        if held:
            self._pools.submit("reading", partial(self._run_in_order, held[0]))

    def _run(self, turn: Turn, work: Work) -> None:
        if turn.request.kind == "message":  # anything else may have a form to open in time
            self._pause.wait()
        try:
            if self._stopped.is_set():
                raise Abandoned
            if following := self._step(turn, work):
                self._queue(turn, *following)
                return
        except Abandoned:
            log.info("abandoned", extra={"request": turn.request.id})
        except Exception:
            log.exception("unexplained", extra={"request": turn.request.id})
            self._finish(turn)
        else:
            self._finish(turn)
        with self._changed:
            self._active.discard(turn)
            self._changed.notify_all()
        self._release((turn.request.conversation, turn.request.thread))

    def _step(self, turn: Turn, work: Work) -> tuple[Pool, Work] | None:
        try:
            work(turn)
            following, turn.next = turn.next, None
            if following:
                return following
            if turn.meant_for_bot and not turn.recorded and turn.request.kind != "event":
                with suppress(UnavailableError):  # it is done, and an apology must not follow
                    turn.record("done")
            if turn.out.left_waiting:
                turn.reply("Done.")
        except Abandoned:
            raise
        except Exception as error:
            explain(turn, error)
        return None

    def _finish(self, turn: Turn) -> None:
        turn.out.close()
        if turn.item:
            try:
                self._inbox.finish(turn.item, turn.out.ts)
            except UnavailableError:
                self._unrecorded.append((turn.item, turn.out.ts))

    def _record_finished(self) -> None:
        for entry in list(self._unrecorded):
            self._inbox.finish(*entry)
            with suppress(ValueError):
                self._unrecorded.remove(entry)

    def _beat(self) -> None:
        try:
            self._record_finished()
            taken = self._heartbeat.beat(room=0 if self._draining else self._limit - self.pending())
        except UnavailableError as error:
            log.warning("heartbeat_missed", extra={"why": str(error)})
            return
        for item in taken:
            self._resume(item)
        for thread in list(self._held):  # what they wait for may be on another replica
            self._release(thread)

    def _resume(self, item: Item) -> None:
        try:
            request = Request.model_validate_json(item.request)
        except ValidationError:
            log.error("request_of_a_newer_format", extra={"request": item.id})
            self._unrecorded.append((item, None))
        else:
            log.info("resumed", extra={"request": item.id})
            self._start(request, item)

    def _show_progress(self) -> None:
        with self._changed:
            turns = list(self._active) if len(self._active) <= BURST else []
        for turn in turns:
            if turn.notice_due and turn.notice_due <= time.monotonic():
                turn.notice_due = float("inf")
                self._pools.submit("notices", turn.out.under_way)

    def _repeat(self, step: Task, seconds: float) -> None:
        while not self._stopped.wait(seconds):
            try:
                step()
            except Exception:
                log.exception("upkeep_failed")
