"""Which section of a new code replaced which of the old: from tables, checked against the texts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from core.law.citations import section_order
from core.law.statutes.ingest.summaries import built_in_equivalents
from core.law.statutes.ingest.text_overlap import text_overlap
from core.law.statutes.library.facts import replaced_acts
from core.law.statutes.provision import Key, Link, Provision

BORNE_OUT = 0.3
ALIKE = 0.5
ALIKE_IN_ORDER = 0.4
ALIKE_THOUGH_UNLISTED = 0.7
"""A table's silence usually means that a section was dropped, so it takes more to overrule it."""

Scores = Mapping[str, Mapping[str, float]]


def replacements(
    texts: Mapping[str, Sequence[Provision]], listed: Sequence[Link]
) -> tuple[list[Link], dict[tuple[str, str], str]]:
    """The links, best known first, and what to report of each pair of codes."""
    links = {(link.source, link.target): link for link in built_in_equivalents()}
    remarks = {}
    for new, old in replaced_acts().items():
        olds, news = _wording(texts, old), _wording(texts, new)
        scores = text_overlap(olds, news) if olds and news else {}
        rows = _merged([link for link in listed if link.source.act == new])
        if rows:
            found, remark = _checked(rows, scores)
        else:
            pairs = infer(scores)
            found = [Link("replaces", Key(new, n), Key(old, o), None, True) for o, n in pairs]
            remark = f"{len(found)} pairs, all inferred from the wording"
        if scores:
            remarks[new, old] = f"Equivalents in {new} and {old}: {remark}."
        for link in found:
            links.setdefault((link.source, link.target), link)
    keys = {provision.key for provisions in texts.values() for provision in provisions}
    loaded = [link for link in links.values() if link.source in keys or link.target in keys]
    return loaded, remarks


def infer(scores: Scores) -> list[tuple[str, str]]:
    """Old and new numbers. A weak match counts only if it lies between its neighbours' matches."""
    best = dict(_best(scores))
    sure = [(o, n) for o, (n, score) in best.items() if score >= ALIKE]
    weak = [(o, n) for o, (n, score) in best.items() if ALIKE_IN_ORDER <= score < ALIKE]
    pairs = list(sure)
    for (old_before, new_before), (old_after, new_after) in pairwise([("0", "0"), *sure]):
        pairs += [
            (old, new)
            for old, new in weak
            if section_order(old_before) < section_order(old) < section_order(old_after)
            and section_order(new_before) <= section_order(new) <= section_order(new_after)
        ]
    return sorted(pairs, key=lambda pair: section_order(pair[0]))


def _wording(texts: Mapping[str, Sequence[Provision]], act: str) -> list[Provision]:
    sections = texts.get(act, ())
    return [p for p in sections if p.text and not p.repealed and not p.summary]


def _best(scores: Scores) -> Iterator[tuple[str, tuple[str, float]]]:
    for old, by_new in scores.items():
        if by_new:
            yield old, max(by_new.items(), key=lambda item: item[1])


def _merged(rows: Sequence[Link]) -> list[Link]:
    """One link for each pair of sections. It names a part only if all its rows name that one."""
    links: dict[tuple[Key, Key], Link] = {}
    for row in rows:
        first = links.get((row.source, row.target), row)
        part = row.source_part if first.source_part == row.source_part else None
        links[row.source, row.target] = row._replace(kind="replaces", source_part=part)
    return list(links.values())


def _checked(rows: list[Link], scores: Scores) -> tuple[list[Link], str]:
    """Mend misprints such as "412 R" for 412, and add the pairs that the table overlooked."""
    new_act, old_act = rows[0].source.act, rows[0].target.act
    in_table = {row.target.section for row in rows}
    unlisted = {
        old: new
        for old, (new, score) in _best(scores)
        if old not in in_table and score >= ALIKE_THOUGH_UNLISTED
    }
    meant = {(_digits(old), new): old for old, new in unlisted.items()}
    links, mended = [], 0
    for row in rows:
        old = meant.get((_digits(row.target.section), row.source.section))
        if old and row.target.section not in scores and unlisted.pop(old, None):
            row, mended = row._replace(target=Key(old_act, old)), mended + 1
        links.append(row)
    agreeing = sum(
        scores.get(link.target.section, {}).get(link.source.section, 0) >= BORNE_OUT
        for link in links
    )
    remark = f"{len(links)} pairs from the table, {agreeing} of them borne out by the wording"
    remark += f", {mended} with a misprint mended" if mended else ""
    remark += f", and {len(unlisted)} more inferred" if unlisted else ""
    added = (
        Link("replaces", Key(new_act, n), Key(old_act, o), None, True) for o, n in unlisted.items()
    )
    return [*links, *added], remark


def _digits(section: str) -> int:
    return int(re.sub(r"\D", "", section))
