"""Munshi's own summaries: the built-in sample, and the Limitation Act's periods."""

from collections.abc import Iterator

from core.law.citations import act_name, find_citations
from core.law.statutes.ingest.assembly import Assembled
from core.law.statutes.library.facts import with_replacement
from core.law.statutes.provision import Instrument, Key, Link, Provision
from core.text.data_files import data_file

SAMPLE_SOURCE = "Munshi's built-in sample of summaries"
LIMITATION_SCHEDULE = "LA-Schedule"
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


def limitation_summaries(act: Instrument) -> Assembled:
    """Stands in for the Limitation Act's Schedule, which most copies lack."""
    periods = data_file(__file__, "limitation")
    sampled = act.source == SAMPLE_SOURCE
    source = SAMPLE_SOURCE if sampled else PERIODS_SOURCE
    provisions = [
        Provision(
            act="LA",
            section=f"Article {number}",
            title=entry["title"],
            text=entry["text"].strip(),
            chapter="The Schedule: periods of limitation",
            source=source,
            as_of=periods["as_of"],
            summary=True,
        )
        for number, entry in periods["articles"].items()
        if not sampled or entry.get("sample")
    ]
    absent = (n for n in range(1, periods["last"] + 1) if str(n) not in periods["articles"])
    schedule = act.but(
        code=LIMITATION_SCHEDULE,
        kind="schedule",
        part_of="LA",
        source=source,
        as_of=periods["as_of"],
        url=None,
        edition="",
        complete=False,
        gaps=tuple(f"Article {number}" for number in absent),
    )
    return Assembled(schedule, provisions)


def is_summarised(instrument: Instrument) -> bool:
    return instrument.source in (SAMPLE_SOURCE, PERIODS_SOURCE)
