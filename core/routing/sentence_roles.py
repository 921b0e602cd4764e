"""Which parts of a judgment a question asks for."""

from itertools import pairwise
from typing import cast

from core.query import Role
from core.routing.message import Cue, ParsedMessage
from core.routing.phrases import words

_PETITIONER: Role = "Arguments of Petitioner"
_RESPONDENT: Role = "Arguments of Respondent"
_ORDER: tuple[Role, ...] = ("Facts", "Issue", _PETITIONER, _RESPONDENT, "Reasoning", "Decision")
PARTS = ("role.Facts", "role.Issue", "role.Reasoning", "role.Decision")
_SIDES: dict[str, tuple[Role, ...]] = {
    "role.petitioner": (_PETITIONER,),
    "role.respondent": (_RESPONDENT,),
    "role.both": (_PETITIONER, _RESPONDENT),
}


def read_roles(
    message: ParsedMessage, *, outside: range, last: tuple[Role, ...] = ()
) -> tuple[Role, ...]:
    """One part for each phrase, so "what issues did the court decide" is not also the decision."""
    # The "decided" of "cases decided on limitation" asks for no decision.
    nouns = {c.stop for c in message.cues if c.name == "cases.noun" and c.stop - c.first > 1}
    cues = [
        cue
        for cue in message.cues
        if cue.name.startswith("role.") and cue.first not in outside and cue.stop not in nouns
    ]
    sides = _SIDES | {"role.opposite": (_PETITIONER if last == (_RESPONDENT,) else _RESPONDENT,)}
    # A party alone asks for its arguments where the rest of the message or thread shows it.
    implied = bool(last) or len(message.words) <= 5 or any(map(_speaks, cues))
    sided = any(cue.name in sides for cue in cues)
    wanted: list[Role] = []
    refused: list[Role] = []
    for first, stop in _phrases(message, cues):
        inside = [cue for cue in cues if first <= cue.first < stop]
        parts, parties = _parts(inside), [r for cue in inside for r in sides.get(cue.name, ())]
        argues = any(cue.name == "role.arguing" for cue in inside)
        if "Reasoning" in parts and message.tokens[inside[0].first].text == "why":
            roles = ["Reasoning"]
        elif parties and (any(map(_speaks, inside)) or (implied and not parts)):
            roles = list(parties)
        elif argues and parts[:1] != ["Reasoning"]:
            roles = [] if sided else [_PETITIONER, _RESPONDENT]
        else:
            roles = list(parts)
        opening = (
            {token.text for token in message.tokens[first : inside[0].first][-4:]}
            if roles
            else set()
        )
        if opening & {"just", "only"}:
            wanted.clear()
        (refused if opening & words("refusing") else wanted).extend(cast(list[Role], roles))
    chosen = wanted or (list(last or _ORDER) if refused else [])
    return tuple(role for role in _ORDER if role in chosen and role not in refused)


def _speaks(cue: Cue) -> bool:
    return cue.name in ("role.arguing", "role.saying")


def _phrases(message: ParsedMessage, cues: list[Cue]) -> list[tuple[int, int]]:
    within = {index for cue in cues for index in range(cue.first, cue.stop)}
    breaks = [
        n
        for n, token in enumerate(message.tokens)
        if n not in within and (token.text in words("between_roles") or token.text in ",;?.:\n")
    ]
    return list(pairwise([0, *breaks, len(message.tokens)]))


def _parts(cues: list[Cue]) -> list[str]:
    """The first part named, unless the phrase is a bare list of them."""
    named: list[Cue] = []
    # Of two overlapping phrases the longer is meant: "reasons for the decision".
    for cue in sorted(cues, key=lambda cue: (cue.first, -cue.stop)):
        if cue.name in PARTS and (not named or cue.first >= named[-1].stop):
            named.append(cue)
    parts = [cue.name.removeprefix("role.") for cue in named]
    if len(parts) > 2 and all(left.stop == right.first for left, right in pairwise(named)):
        return parts
    return ["Reasoning"] if parts[:2] == ["Decision", "Reasoning"] else parts[:1]
