"""Which parts of a judgment a question asks for."""

from typing import cast

from core.query import Role
from core.routing.message import Cue, Message

PETITIONER: Role = "Arguments of Petitioner"
RESPONDENT: Role = "Arguments of Respondent"
ORDER: tuple[Role, ...] = ("Facts", "Issue", PETITIONER, RESPONDENT, "Reasoning", "Decision")
_PARTS = frozenset(f"role.{name}" for name in ("Facts", "Issue", "Reasoning", "Decision"))
_SIDES: dict[str, tuple[Role, ...]] = {
    "role.petitioner": (PETITIONER,),
    "role.respondent": (RESPONDENT,),
    "role.both": (PETITIONER, RESPONDENT),
}
_BREAKS = frozenset(
    (",", ";", "?", ".", "and", "&", "+", "/", "plus", "then", "or", "with", "vs", "\n", ":", "but")
)
_ONLY = frozenset(("just", "only"))
_NOT = frozenset(("not", "skip", "without", "except", "no", "dont", "forget", "drop", "ignore"))


def read_roles(
    message: Message, *, outside: range = range(0), last: tuple[Role, ...] = ()
) -> tuple[Role, ...]:
    """One part for each phrase, so "what issues did the court decide" is not also the decision."""
    cues = [
        cue for cue in message.cues if cue.name.startswith("role.") and cue.first not in outside
    ]
    argued = any(cue.name in ("role.arguing", "role.saying") for cue in cues)
    sided = any(cue.name in _SIDES or cue.name == "role.opposite" for cue in cues)
    wanted: list[Role] = []
    only: list[Role] = []
    refused: list[Role] = []
    for first, stop in _phrases(message, cues):
        inside = [cue for cue in cues if first <= cue.first < stop]
        if not (roles := _roles_of(message, inside, argued=argued, sided=sided, last=last)):
            continue
        opening = {token.text for token in message.tokens[first : inside[0].first][-4:]}
        if opening & _NOT:
            refused += roles
        elif opening & _ONLY and not only:
            only += roles
        else:
            (only or wanted).extend(roles)
    chosen = (
        only if only and wanted and len(only) == 1 and set(only) <= set(wanted) else wanted + only
    )
    if refused and not chosen:
        chosen = list(last or ORDER)
    return tuple(role for role in ORDER if role in chosen and role not in refused)


def _phrases(message: Message, cues: list[Cue]) -> list[tuple[int, int]]:
    within = {index for cue in cues for index in range(cue.first, cue.stop)}
    breaks = [
        n for n, token in enumerate(message.tokens) if token.text in _BREAKS and n not in within
    ]
    return list(zip([0, *breaks], [*breaks, len(message.tokens)], strict=True))


def _roles_of(
    message: Message, cues: list[Cue], *, argued: bool, sided: bool, last: tuple[Role, ...]
) -> list[Role]:
    names = [cue.name for cue in cues]
    parts = [cue for cue in cues if cue.name in _PARTS]
    # The longer of two overlapping phrases is meant: "reasons for the decision".
    parts = [
        c
        for c in parts
        if not any(
            o is not c
            and o.first <= c.first
            and c.stop <= o.stop
            and o.stop - o.first > c.stop - c.first
            for o in parts
        )
    ]
    sides = [role for name in names for role in _SIDES.get(name, ())]
    if "role.opposite" in names:
        sides = [PETITIONER if last == (RESPONDENT,) else RESPONDENT]
    typed = [message.tokens[cue.first].text for cue in parts]
    if (
        "why" in typed
        or any(word in ("ground", "grounds", "basis") for word in typed)
        and not sides
    ):
        return ["Reasoning"]
    speaks = "role.arguing" in names or "role.saying" in names
    if sides and (speaks or (not parts and (argued or last or len(message.words) <= 5))):
        return sides
    if "role.arguing" in names and not (
        parts
        and parts[0].first < cues[names.index("role.arguing")].first
        and parts[0].name == "role.Reasoning"
    ):
        return [] if sided else [PETITIONER, RESPONDENT]
    roles = [cast(Role, cue.name.removeprefix("role.")) for cue in parts]
    listed = (
        len(parts) > 1
        and all(a.stop == b.first for a, b in zip(parts, parts[1:], strict=False))
        and len(parts) > 2
    )
    if listed:
        return roles
    return ["Reasoning"] if roles[:2] == ["Decision", "Reasoning"] else roles[:1]
