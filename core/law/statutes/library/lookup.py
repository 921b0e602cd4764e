"""Takes a citation straight to its provision, or says exactly why it cannot."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.law.citations import label, pack_of, section_order, short_act_name, unit_of
from core.law.statutes.library.register import IN_ORDERS_PACK, how_to_load
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.provision import Provision, instrument_code


@dataclass(frozen=True)
class Lookup:
    found: tuple[Provision, ...] = ()
    choices: tuple[Provision, ...] = ()
    """The provisions that a bare number could mean."""
    problem: str = ""


def look_up(snapshot: StatuteLibrary, acts: Sequence[str], section: str) -> Lookup:
    """In one of `acts`, or in any Act on the lender's shelf when there are none."""
    shelf = (code for code, act in snapshot.acts.items() if act.on_shelf and act.kind == "act")
    codes = [code for code in acts or shelf if code in snapshot.acts]
    if not codes and acts:
        return Lookup(problem=not_loaded(acts))
    codes = codes or list(snapshot.acts)
    fitting = [provision for code in codes if (provision := snapshot.get(code, section))]
    fitting = [provision for provision in fitting if not provision.repealed] or fitting
    if len(fitting) > 1:
        return Lookup(choices=tuple(fitting))
    if found := tuple(fitting) or (snapshot.under(codes[0], section) if codes else ()):
        return Lookup(found=found)
    if len(codes) > 1 or not acts:
        where = "None of the Acts named" if acts else "None of a lender's usual Acts"
        return Lookup(problem=f"{where} has a section {section}.")
    return Lookup(problem=_why_absent(snapshot, codes[0], section))


def act_title(snapshot: StatuteLibrary, code: str) -> str:
    short = short_act_name(code)
    return snapshot.acts[code].name if short == code and code in snapshot.acts else short


def not_loaded(acts: Sequence[str]) -> str:
    names = " and the ".join(short_act_name(code) for code in acts)
    remedy = how_to_load(next((code for code in acts if pack_of(code)), acts[0]))
    return f"The {names} {'are' if len(acts) > 1 else 'is'} not loaded. {remedy}"


def _why_absent(snapshot: StatuteLibrary, code: str, section: str) -> str:
    act, title = snapshot.acts[code], act_title(snapshot, code)
    if not section[:1].isdigit() or not act.complete or section in act.gaps:
        absent = f"{label(code, section)} is not in the loaded copy of the {title}."
        part = instrument_code(code, section)
        held = snapshot.instruments.get(part)
        offered = part in IN_ORDERS_PACK and not (held and held.edition)
        return f"{absent} {how_to_load(part)}" if offered else absent
    numbers = (number for number in snapshot.sections_of(code) if number[:1].isdigit())
    last = max(numbers, key=section_order, default=None)
    word = "Article" if code == "COI" else unit_of(act.name)
    absent = f"{word.capitalize()} {section} does not exist in the {title}"
    if last and section_order(section) > section_order(last):
        return f"{absent}, which ends at {word} {last}."
    return f"{absent}, as loaded ({act.as_of})."
