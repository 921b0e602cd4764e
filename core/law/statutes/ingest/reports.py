"""What a load or a removal tells the person who ran it."""

from collections.abc import Mapping, Sequence

from core.law.citations import unit_of
from core.law.statutes.ingest.assembly import Assembled
from core.law.statutes.library.facts import with_status
from core.law.statutes.provision import Instrument


def described(texts: Sequence[Assembled], held: Mapping[str, Instrument]) -> list[str]:
    """A line for each text, with its remarks below it. `held` is what was loaded before."""
    lines = []
    for text in texts:
        act = with_status(text.act)
        line = f"{act.name} ({act.code}): {_counts(text)}"
        if (old := held.get(act.code)) and text.provisions[0].section[0].isdigit():
            line += (
                f". It replaces the copy from {old.source}, which had {old.provisions:,} provisions"
            )
        lines += [f"{line}.", *(f"  {remark}" for remark in (act.status, *text.remarks) if remark)]
    return lines


def pack_summary(texts: Sequence[Assembled]) -> list[str]:
    """For a pack with too many Acts to list."""
    provisions = [provision for text in texts for provision in text.provisions]
    damaged = sum(provision.damaged for provision in provisions)
    amended = sum(provision.amended_by_states for provision in provisions)
    return [
        f"Read {len(texts):,} Acts, with {len(provisions):,} provisions.",
        f"  {damaged:,} are empty or damaged in the source, and are marked so.",
        f"  State amendments were left out of {amended:,}.",
        "  The source does not say which Acts are still in force.",
    ]


def removed(instrument: Instrument) -> str:
    part = {"orders": "the Orders of ", "schedule": "the Schedules of "}.get(instrument.kind, "")
    count = f"{instrument.provisions:,} provision{'s' * (instrument.provisions != 1)}"
    return f"Removed {part}the {instrument.name} ({instrument.code}): {count}."


def _counts(text: Assembled) -> str:
    numbered = [provision for provision in text.provisions if provision.section[0].isdigit()]
    others = len(text.provisions) - len(numbered)
    if not numbered:
        return f"{others:,} provision{'s' * (others != 1)} of its Schedules"
    counts = f"{len(numbered):,} {unit_of(text.act.name)}{'s' * (len(numbered) != 1)}"
    if repealed := sum(provision.repealed for provision in numbered):
        counts += f", {repealed} of them repealed"
    if others:
        counts += f"; other provisions, such as Schedules and Rules: {others:,}"
    return counts
