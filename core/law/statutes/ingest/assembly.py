"""From what the readers found in some files to whole Acts, named, dated and checked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from core.law.citations import Unit, section_order, unit_of
from core.law.statutes.ingest import defects
from core.law.statutes.ingest.naming import Namer
from core.law.statutes.ingest.readers.draft import ActDraft, Section
from core.law.statutes.library.facts import known_copy, with_replacement
from core.law.statutes.provision import Instrument, InstrumentKind, Provision, instrument_code
from core.storage.schema import now

Part = tuple[Path, ActDraft]
_KINDS: dict[Unit, InstrumentKind] = {
    "rule": "rules",
    "regulation": "regulations",
    "paragraph": "directions",
}


@dataclass
class Assembled:
    act: Instrument
    provisions: list[Provision]
    remarks: list[str] = field(default_factory=list)
    paths: Sequence[Path] = ()
    fault: str | None = None
    """Why its numbering cannot be trusted."""


def assemble(parts: Sequence[Part], namer: Namer) -> list[Assembled]:
    """Files that hold different sections of one Act are joined. Of two copies, the last wins."""
    grouped: dict[str, list[Part]] = {}
    remarks: dict[str, list[str]] = {}
    for path, draft in parts:
        code = namer.code_for(draft, path)
        group = grouped.setdefault(code, [])
        numbers = {section.number for section in draft.sections}
        held = {section.number for _, other in group for section in other.sections}
        if len(numbers & held) * 2 > min(len(numbers), len(held)):
            remark = f"{path.name} is a second copy, and was taken in place of {group[0][0].name}."
            remarks.setdefault(code, []).append(remark)
            group.clear()
        group.append((path, draft))
    acts = [_joined(code, namer.titles[code], group, namer.own) for code, group in grouped.items()]
    for each in acts:
        each.remarks += remarks.get(each.act.code, [])
    return acts


def split_parts(whole: Assembled) -> list[Assembled]:
    """An Act's sections, its Orders and its Schedules, each as an instrument of its own."""
    grouped: dict[str, list[Provision]] = {}
    for provision in whole.provisions:
        grouped.setdefault(instrument_code(*provision.key), []).append(provision)
    act, parts = whole.act, []
    for code, provisions in grouped.items():
        part = act.but(gaps=tuple(n for n in act.gaps if instrument_code(act.code, n) == code))
        if code != act.code:
            part = part.but(
                code=code,
                kind="orders" if code.endswith("-Orders") else "schedule",
                part_of=act.code,
            )
        parts.append(Assembled(part, provisions))
    return parts


def _joined(code: str, name: str, parts: list[Part], own: bool) -> Assembled:
    parts = sorted(parts, key=lambda part: section_order(part[1].sections[0].number))
    path, first = parts[0]
    drafts = [draft for _, draft in parts]
    copy = known_copy(path)
    files = path.name if len(parts) == 1 else f"{path.name} and {len(parts) - 1} more"
    source = f"{first.publisher} ({files})" if first.publisher else files
    as_of = first.as_of[:60] or f"an unknown date (loaded in {now():%B %Y})"
    source, as_of = (copy.source, copy.as_of or as_of) if copy else (source, as_of)
    kind = _KINDS.get(unit_of(name), "act")
    act = Instrument(code=code, name=name, kind=kind, source=source, as_of=as_of)
    act = with_replacement(act.but(url=first.url, own=own))
    sections, repeated = _distinct([section for draft in drafts for section in draft.sections])
    provisions = defects.without_glued_titles([_provision(act, each) for each in sections])
    provisions = defects.marked(provisions, name)
    known_damage = dict.fromkeys(
        repeated, "the file has another text under this number, and the first is shown"
    )
    known_damage |= copy.damage_in(code) if copy else {}
    abridged = copy.abridged if copy else defects.lost_its_numbering(provisions)
    provisions = [
        p.but(abridged=abridged and not p.repealed, damage=known_damage.get(p.section, p.damage))
        for p in provisions
    ]
    listed = [number for draft in drafts for number in draft.listed]
    gaps = defects.gaps(provisions, [*listed, *(copy.gaps if copy else ())])
    all_parts = not first.part or len(parts) >= first.part[1]
    act = act.but(gaps=gaps, complete=all_parts and len(gaps) < len(provisions))
    remarks = list(_remarks(act, provisions, drafts))
    fault = defects.broken_numbering(provisions, repeated, listed if all_parts else ())
    return Assembled(act, provisions, remarks, [path for path, _ in parts], fault)


def _distinct(sections: list[Section]) -> tuple[list[Section], list[str]]:
    """Each number once, with its first text, and the numbers that had another text too."""
    kept: dict[str, Section] = {}
    texts: dict[str, dict[str, str]] = {}
    repeated = []
    for before, section in zip([None, *sections], sections, strict=False):
        number, letters = section.number, _letters(section.text)
        first = kept.get(number)
        if not first or (letters and (not first.text or _is_repealed(first))):
            kept[number], texts[number] = section, {letters: section.text}
        elif not letters or letters in texts[number] or _is_repealed(section):
            continue
        elif before and before.number == number and section.title in ("", first.title):
            texts[number][letters] = section.text  # a row for each sub-section
        else:
            repeated.append(number)
    return [replace(s, text="\n".join(texts[n].values())) for n, s in kept.items()], repeated


def _is_repealed(section: Section) -> bool:
    return defects.is_repealed(section.title, section.text)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())


def _provision(act: Instrument, section: Section) -> Provision:
    repealed = _is_repealed(section)
    return Provision(
        act=act.code,
        section=section.number,
        title=section.title,
        text=section.text or (section.title if repealed else ""),
        chapter=section.chapter,
        source=act.source,
        as_of=act.as_of,
        in_force=act.in_force and not repealed,
        repealed=repealed,
        amended_by_states=section.amended_by_states,
        unit=unit_of(act.name),
    )


def _remarks(act: Instrument, provisions: list[Provision], drafts: list[ActDraft]) -> Iterator[str]:
    if drafts[0].part and len(drafts) < drafts[0].part[1]:
        yield f"Only {len(drafts)} of its {drafts[0].part[1]} files were given."
    if act.gaps:
        yield f"Gaps in the numbering: {defects.in_ranges(act.gaps)}."
    if empty := [p.section for p in provisions if p.damage == defects.EMPTY]:
        yield f"Empty, and marked as damaged: {defects.in_ranges(empty)}."
    damaged = [p for p in provisions if p.damage and p.damage != defects.EMPTY]
    for provision in damaged[:10]:
        yield f"{provision.label} is marked as damaged: {provision.damage}."
    if damaged[10:]:
        yield f"So are {defects.in_ranges([p.section for p in damaged[10:]])}."
    if any(provision.abridged for provision in provisions):
        yield "This copy is abridged, and is marked so."
    if amended := sum(provision.amended_by_states for provision in provisions):
        yield f"State amendments were left out of {amended} of its provisions."
    if unread := sum(draft.unread for draft in drafts):
        yield f"Records skipped for want of a section number: {unread:,}."
    if drafts[0].mended:
        yield "This copy was cut by page. Words that had been split by stray spaces were rejoined."
    yield from (draft.scanned_note for draft in drafts if draft.scanned_note)
