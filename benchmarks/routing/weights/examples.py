"""What each classifier learns from. The files in `messages/` hold one message a line."""

import random
from pathlib import Path
from typing import NamedTuple, get_args

from core.law.statutes import wording
from core.query import Route

MESSAGES = Path(__file__).parent / "messages"

_ROUTES = [route for route in get_args(Route) if route not in ("recovery", "document")]
"""Those two are known by an account or a file, and never by the classifier."""


class Example(NamedTuple):
    text: str
    label: str
    weight: float = 1.0


def messages(name: str) -> list[str]:
    return (MESSAGES / f"{name}.txt").read_text(encoding="utf-8").splitlines()


def route_examples() -> list[Example]:
    chance, conditions = random.Random(0), messages("conditions")
    written = [Example(text, route, 2) for route in _ROUTES for text in messages(route)]
    # A condition that the book lacks, whatever its words, leaves a book question one.
    narrowed = [
        Example(f"{text} {chance.choice(conditions)}", "cohort", 2)
        for text in messages("cohort")
        if 2 < len(text.split()) < 9
    ]
    # After an account of the facts, it is the closing question that picks the route.
    told = [
        Example(ask.format(facts), route)
        for route, _, ask in (line.partition(": ") for line in messages("asks_about_facts"))
        for facts in chance.sample(messages("facts"), 5)
    ]
    return _with_manners(written + narrowed, times=2) + told


def audience_examples() -> list[Example]:
    asking = [route for route in _ROUTES if route not in ("help", "unknown")]
    return [
        *(Example(text, "bot") for route in asking for text in messages(route)),
        *(Example(text, "bot", 2) for text in messages("follow_ups")),
        *(Example(text, "people", 3) for text in messages("chatter")),
    ]


def law_examples() -> list[Example]:
    """The statute search's plain descriptions of provisions are the lay words of the law."""
    described = [
        Example(text, "law", 0.2)
        for path in sorted(wording.FOLDER.glob("plain/*.toml"))
        for texts in wording.table(f"plain/{path.stem}")["provisions"].values()
        for text in texts
    ]
    written = [Example(text, "law") for text in messages("statute")]
    written += [Example(text, "other", 1.5) for text in messages("unknown")]
    return described + _with_manners(written, times=1)


def _with_manners(examples: list[Example], *, times: int) -> list[Example]:
    """Each message again inside a greeting or an excuse, so that manners say nothing of a route."""
    manners, chance = messages("manners"), random.Random(0)
    return examples + [
        Example(chance.choice(manners).format(text), label, weight / 2)
        for text, label, weight in examples * times
    ]
