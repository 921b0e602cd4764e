"""Munshi's own summaries: the built-in sample, and the Limitation Act's periods."""

from collections.abc import Iterator

from core.law.citations import act_name, find_citations
from core.law.statutes.ingest.assembly import Assembled
from core.law.statutes.library.facts import note_on, with_replacement
from core.law.statutes.provision import Instrument, Key, Link, Provision
from core.text.data_files import data_file

SAMPLE_SOURCE = "Munshi's built-in sample of summaries"
PERIODS_SOURCE = "Munshi's summary of the Schedule"


def sample_acts() -> list[Assembled]:
    sample = data_file(__file__, "sample")
    acts = []
    for code, entries in sample["acts"].items():
        act = Instrument(
            code=code, name=act_name(code), source=SAMPLE_SOURCE, as_of=sample["as_of"]
        )
        act = with_replacement(act.but(complete=False))
        provisions = [
            Provision(
                act=code,
                section=section,
                title=entry["title"],
                text=entry["text"].strip(),
                source=act.source,
                as_of=act.as_of,
                in_force=act.in_force,
                summary=True,
                note=note_on(code, section),
            )
            for section, entry in entries.items()
        ]
        acts.append(Assembled(act, provisions))
    return acts


def built_in_equivalents() -> Iterator[Link]:
    """The much-asked pairs, which hold whatever is loaded."""
    for table in ("equivalents", "inferred_equivalents"):
        for new, olds in data_file(__file__, "sample")[table].items():
            (source,) = find_citations(new)
            for old in find_citations(olds):
                assert source.act and old.act
                keys = Key(source.act, source.section), Key(old.act, old.section)
                yield Link("replaces", *keys, source.subsection, inferred=table != "equivalents")


def add_limitation_periods(loaded: Assembled) -> None:
    """Most copies of the Limitation Act lack its Schedule, which holds every period."""
    if loaded.act.code != "LA" or any(p.section.startswith("Article") for p in loaded.provisions):
        return
    periods = data_file(__file__, "limitation")
    sampled = loaded.act.source == SAMPLE_SOURCE
    loaded.provisions += [
        Provision(
            act="LA",
            section=f"Article {number}",
            title=entry["title"],
            text=entry["text"].strip(),
            chapter="The Schedule: periods of limitation",
            source=SAMPLE_SOURCE if sampled else PERIODS_SOURCE,
            as_of=periods["as_of"],
            summary=True,
        )
        for number, entry in periods["articles"].items()
        if not sampled or entry.get("sample")
    ]
    absent = (str(n) for n in range(1, periods["last"] + 1) if str(n) not in periods["articles"])
    loaded.act = loaded.act.but(gaps=(*loaded.act.gaps, *(f"Article {n}" for n in absent)))
    count = len(periods["articles"])
    loaded.remarks.append(
        f"Its Schedule is missing. {count} of its periods are given as summaries."
    )
