"""Messages and `/munshi`: from words to the handler or the query that they ask for."""

import re
from functools import partial

from core.context import Context
from core.query import HelpQuery, Job, SparqlQuery
from handlers.intake import files, payloads
from handlers.registry import HandlerRegistry
from handlers.request import as_typed
from handlers.turn import Turn

JOBS: tuple[Job, ...] = ("cohort", "law", "case")
_CARRIES_ON = re.compile(
    r"^(?:(?:ok|okay|thanks)\W+)?"
    r"(?:and|but|now|only|just|also|same|drop|add|without|(?:what|how) (?:if|about))\b"
    r"|\b(?:its|that one|th(?:is|at) (?:case|agreement|notice|document|deed))\b"
    r"|\b(?:it|that|them|those|one|too|instead)\W*$",
    re.IGNORECASE,
)
_STRAIGHT_QUOTES = str.maketrans("“”‘’\u00a0", "\"\"'' ")


def register(registry: HandlerRegistry) -> None:
    registry.command("/munshi", partial(on_command, registry=registry), area=None)
    registry.subcommand("help", on_help, area=None)
    registry.subcommand("sparql", on_sparql, area="loans")
    for job in JOBS:
        registry.subcommand(job, partial(on_job, job=job), area=None)


def on_message(turn: Turn, registry: HandlerRegistry) -> None:
    request, inbox = turn.request, turn.assistant.records.inbox
    if request.awaits_twin and not turn.out.ts:
        twin = payloads.message_id(request.conversation, request.message or "", attached=True)
        if inbox.has(twin):  # it has the attachments that this event lacks, and is answered
            turn.meant_for_bot = False
            return
    if (request.edited or request.attached) and turn.item and not turn.out.ts:
        turn.out.resume(inbox.earlier_reply(turn.item), unsure=turn.item.replying)
    if request.addressed:
        turn.admit()
        turn.expect_delay()
    if request.files:
        files.receive(turn, registry)
    elif _intercepted(turn, registry):
        return
    elif request.addressed and not request.text:
        turn.answer(HelpQuery())
    elif reading := turn.assistant.read(request.text, _reading_context(turn)):
        turn.answer(reading)


def on_command(turn: Turn, registry: HandlerRegistry) -> None:
    word, rest = [*turn.request.text.split(maxsplit=1), "", ""][:2]
    if not word:
        turn.answer(HelpQuery())
    elif handler := registry.handlers.get(("subcommand", word.lower().rstrip(":"))):
        turn.action = f"{turn.request.name} {word.lower()}"
        turn.request = turn.request.but(text=rest)
        handler.run(turn)
    elif not _intercepted(turn, registry):
        turn.ask(turn.request.text)


def on_help(turn: Turn) -> None:
    if turn.request.text:  # as in "help me find the default rate"
        turn.ask(f"help {turn.request.text}")
    else:
        turn.answer(HelpQuery())


def on_job(turn: Turn, job: Job) -> None:
    if turn.request.text:
        turn.ask(turn.request.text, job=job)
    else:
        turn.answer(HelpQuery())


def on_sparql(turn: Turn) -> None:
    if sparql := typed_sparql(turn.request.text):
        turn.answer(SparqlQuery(sparql=sparql))
    else:
        example = "SELECT ?grade ?rate WHERE { ?c ex:grade ?grade ; ex:defaultRate ?rate } LIMIT 7"
        turn.reply(f"Give a query after the word, such as: /munshi sparql {example}")


def typed_sparql(text: str) -> str:
    """Slack puts a link in brackets, whether or not the IRI already had a pair of its own."""
    text = re.sub(r"(?<!&lt;)<(https?://[^<>|\s]*)(?:\|[^<>]*)?>", r"&lt;\1&gt;", text)
    return as_typed(text).translate(_STRAIGHT_QUOTES).strip("` \n")


def sounds_like_a_follow_up(words: str) -> bool:
    """Outside a thread, a new question is the likelier, so a follow-up must show itself."""
    return len(words.split()) <= 3 or _CARRIES_ON.search(words) is not None


def _intercepted(turn: Turn, registry: HandlerRegistry) -> bool:
    for matches, handler in registry.interceptors:
        if matches(turn.request.words):
            handler.run(turn)
            return True
    return False


def _reading_context(turn: Turn) -> Context:
    """A context whose memory is what this message followed, even if it is edited or resumed."""
    request, context = turn.request, turn.context
    antecedents, conversations = turn.assistant.records.antecedents, turn.assistant.conversations
    message = request.message or ""
    pinned = antecedents.pinned(context, message)
    read_before = request.edited or (turn.item and turn.item.takeovers)
    if request.edited or (read_before and conversations.recall(pinned)):
        return pinned
    if message != request.thread:
        memory = conversations.recall(context)
    elif request.in_direct_message and not read_before:
        memory = antecedents.latest(request.conversation)
        if memory and not (memory.awaiting_reply or sounds_like_a_follow_up(request.words)):
            memory = None
    else:
        memory = None
    if memory is None:
        return context.but(thread=None)
    antecedents.pin(context, message, memory)
    return pinned
