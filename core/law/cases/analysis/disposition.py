"""How a matter ended, read from the operative order, for the party that brought it."""

import re
from collections.abc import Sequence
from typing import Literal

from core.law.cases.analysis.orders import Order, orders_in, plain, shows, states
from core.law.cases.judgment import Disposition, Judgment

Vote = Literal["Favorable", "Unfavorable", "Neutral"]
VOTES: dict[Disposition, Vote] = {
    "allowed": "Favorable",
    "dismissed": "Unfavorable",
    "partly_allowed": "Neutral",
    "remanded": "Neutral",
}
"""A trial verdict and an unclear order do not vote."""

_WORDING: dict[Disposition, str] = {
    "allowed": "Allowed: in favour of {party}",
    "dismissed": "Dismissed: against {party}",
    "partly_allowed": "Partly allowed: partly in favour of {party}",
    "remanded": "Remanded: sent back to be decided again, at the instance of {party}",
    "trial_verdict": "A trial court's verdict on the accused, not the result of an appeal",
    "unclear": "The order does not plainly allow or dismiss the matter",
}
_REPORTER_LINE = re.compile(
    r"(?:appeals?|petitions?|applications?) (?P<result>partly allowed|allowed|dismissed"
    r"|disposed of)|order(?:ed)? accordingly"
)
_REPORTED: dict[str | None, Disposition] = {
    "allowed": "allowed",
    "dismissed": "dismissed",
    "partly allowed": "partly_allowed",
}
_QUOTED = re.compile(r"""\.["”][\d. ]{0,8}$""")
_WE = re.compile(r"\b[Ww]e\b")
_DIFFERS = re.compile("dissent|minority|majority|brother|brethren|sister|colleague", re.IGNORECASE)
"""Spares most sentences the full pattern of a dissent."""
_TAIL = 12
"""The closing sentences that are read whatever their role."""
_LONG_TAIL = 45
"""How far back to look when directions or conditions of bail follow the order."""
_NEAR = 6

Reading = tuple[Disposition, Sequence[int]]


def with_disposition(judgment: Judgment) -> Judgment:
    disposition, operative = _read(judgment)
    return judgment.but(disposition=disposition, operative=tuple(sorted(set(operative))))


def describe(judgment: Judgment) -> str:
    party = "the party that brought the matter"
    if judgment.petitioner:
        party = f"{judgment.petitioner}, who brought the matter"
    ended = _WORDING[judgment.disposition].format(party=party)
    if judgment.lender_result is None:
        return ended
    role = "payee" if judgment.category == "Cheque dishonour" else "lender"
    side = f"the {judgment.lender_side}'s side"
    result = "had a mixed result" if judgment.lender_result == "mixed" else judgment.lender_result
    return f"{ended.rstrip('.')}. The {role} ({side}) {result}"


def reporter_line(text: str) -> tuple[str, Disposition | None]:
    """The text without a law report's closing "Appeal allowed", and what that line says."""
    body, _, last = text.rstrip().rpartition("\n")
    found = _REPORTER_LINE.fullmatch(plain(last))
    return (body, _REPORTED.get(found["result"])) if found else (text, None)


def _read(judgment: Judgment) -> Reading:
    """Where the judges differ, the majority's order is the court's."""
    sentences = judgment.sentences
    for at in reversed(range(len(sentences))[-_TAIL:]):
        text = plain(sentences[at].text)
        if shows("by_majority", text) and any(orders_in(text, "")):
            return _read_closing(judgment, start=at)
    dissent = dissent_start(judgment)
    if dissent is None:
        return _read_closing(judgment)
    disposition, operative = last = _read_closing(judgment, start=dissent)
    # A divided bench may close with a common order, or refer the matter to a larger one.
    if any(disposition == "unclear" or _WE.search(sentences[at].text) for at in operative):
        return last
    majority = _read_closing(judgment.but(sentences=sentences[:dissent]))
    return majority if any(at >= dissent - _TAIL for at in majority[1]) else last


def dissent_start(judgment: Judgment) -> int | None:
    """The first sentence of a dissent that follows another opinion."""
    return next(
        (
            at
            for at, sentence in enumerate(judgment.sentences)
            if at > len(judgment.sentences) / 10
            and _DIFFERS.search(sentence.text)
            and shows("dissent", plain(sentence.text))
        ),
        None,
    )


def _read_closing(judgment: Judgment, start: int = 0) -> Reading:
    """No sentence before `start` is read."""
    sentences = judgment.sentences
    prose = [at for at, s in enumerate(sentences) if s.role != "None" or s.labelled_by == "nobody"]
    end = prose[-1] + 1 if prose else len(sentences)
    decision = [at for at, s in enumerate(sentences) if s.role == "Decision" and at >= end // 2]
    closing = sorted({*decision[-_LONG_TAIL:], *range(max(end - _TAIL, 0), len(sentences))})
    longer = sorted({*closing, *range(max(end - _LONG_TAIL, end // 2), end)})
    longer = [at for at in longer if at >= start]
    texts = {at: plain(sentences[at].text) for at in longer}
    if verdict := _trial_verdict(judgment, texts):
        return "trial_verdict", verdict
    if admitted := _admission(judgment, texts):
        return "allowed", admitted
    # A party's submission or the history of the case is never the order.
    own = [at for at in longer if at >= end - 2 or not sentences[at].role.startswith("Arguments")]
    orders = [(at, order) for at in own for order in orders_in(texts[at], texts.get(at - 1, ""))]
    # Nor is a quoted one, where the court goes on to make its own.
    unquoted = [(at, order) for at, order in orders if not _QUOTED.search(sentences[at].text)]
    if unquoted and unquoted[-1] == orders[-1]:
        orders = unquoted
    last = [(at, order) for at, order in orders if at in closing]
    if last:
        return _from_orders(last, texts, decision)
    implied = _implied(judgment, {at: texts[at] for at in closing if at in own}, decision)
    final = [
        (at, order)
        for at, order in (unquoted if implied[1] else orders)
        if order.rank < 2 and sentences[at].role != "Facts"
    ]
    return _from_orders(final, texts, decision) if final else implied


def _trial_verdict(judgment: Judgment, texts: dict[int, str]) -> list[int]:
    if re.search("Supreme|High Court|Tribunal|Commission", judgment.court or ""):
        return []
    heading = plain(" ".join(s.text for s in judgment.sentences[:3] if s.role == "None")[:1500])
    at_trial = shows("trial_parties", heading) and not shows("appeal_parties", heading)
    appellate = sum(shows("appellate", text) for text in texts.values()) > len(texts) / 25
    if appellate and not at_trial:
        return []
    return [at for at, text in texts.items() if shows("verdict", text)][-2:]


def _admission(judgment: Judgment, texts: dict[int, str]) -> list[int]:
    """To admit an insolvency petition is to grant it. Elsewhere it only means that it is heard."""
    if judgment.court != "National Company Law Tribunal":
        return []
    sentences = judgment.sentences
    return [at for at, t in texts.items() if not sentences[at].quoted and states("admitted", t)][
        -1:
    ]


def _from_orders(
    orders: list[tuple[int, Order]], texts: dict[int, str], decision: list[int]
) -> Reading:
    rank = min(order.rank for _, order in orders)
    orders = [(at, order) for at, order in orders if order.rank == rank]
    last = orders[-1][0]
    orders = [(at, order) for at, order in orders if at in decision or at >= last - _NEAR]
    operative = [at for at, _ in orders]
    near = [at for at in texts if at >= operative[0] - _NEAR or at in decision]
    results = {order.result for _, order in orders}
    if results == {"dismissed"}:
        return "dismissed", operative
    if len(results) > 1 or any(order.partly for _, order in orders):
        return "partly_allowed", operative
    if remands := [at for at in near if states("remanded", texts[at])]:
        return "remanded", operative + remands
    if any(shows("to_an_extent", texts[at]) for at in operative):
        return "partly_allowed", operative
    return "allowed", operative


def _implied(judgment: Judgment, texts: dict[int, str], decision: list[int]) -> Reading:
    """Without "allowed" or "dismissed", what happened to the ruling below tells."""
    ordered = {at: text for at, text in texts.items() if at in decision}
    for scope in (ordered, texts):
        found = {
            sign: [at for at, text in scope.items() if states(sign, text)]
            for sign in ("referred", "remanded", "modified", "set_aside", "upheld")
        }
        if found["referred"]:
            return "unclear", found["referred"]
        if found["remanded"]:
            return "remanded", found["remanded"]
        if answer := _tax_answer(judgment, scope):
            return answer
        if found["modified"]:
            return "partly_allowed", found["modified"]
        if found["set_aside"]:
            rest = [at for at, text in scope.items() if shows("rest_stands", text)]
            return "partly_allowed" if rest else "allowed", found["set_aside"] + rest
        if found["upheld"]:
            return "dismissed", found["upheld"]
    return "unclear", ()


def _tax_answer(judgment: Judgment, texts: dict[int, str]) -> Reading | None:
    """A question answered "in favour of the assessee" is a win or a loss by who asked it."""
    answers = [
        (at, side)
        for at, text in texts.items()
        for side in ("for_assessee", "for_revenue")
        if "answer" in text and states(side, text)
    ]
    if not answers or not judgment.petitioner:
        return None
    own = "for_revenue" if shows("revenue", plain(judgment.petitioner)) else "for_assessee"
    won = {side == own for _, side in answers}
    operative = [at for at, _ in answers]
    if len(won) > 1:
        return "partly_allowed", operative
    return ("allowed" if won.pop() else "dismissed"), operative
