"""Put a Judgment together from its rows, or from sentences that are already split."""

from collections.abc import Sequence

from core.documents.layout import Row
from core.law.cases.judgment import Judgment, Sentence
from core.law.cases.reading.heading import heading_length
from core.law.cases.reading.metadata import read_metadata
from core.law.cases.reading.paragraphs import body_sentences, heading_sentences
from core.law.cases.reading.precedents import precedents_in
from core.law.cases.reading.provisions import category_of, cited_provisions
from core.law.cases.reading.stamps import without_stamps

_FOOT_LINES = 12


def from_rows(case_id: str, rows: list[Row], margins: Sequence[str] = ()) -> Judgment:
    rows = without_stamps(rows)
    lines = [row.text for row in rows]
    cut = heading_length(lines)
    sentences = [*heading_sentences(rows[:cut]), *body_sentences(rows[cut:])]
    # Some courts date a judgment just below the word JUDGMENT.
    below = [line for line in lines[cut : cut + 2] if cut and len(line) < 40]
    heading = "\n".join([*lines[:cut], *below, *margins])
    return assemble(case_id, sentences, heading, "\n".join(lines[-_FOOT_LINES:]))


def from_sentences(case_id: str, sentences: Sequence[Sentence]) -> Judgment:
    lines = [sentence.text for sentence in sentences]
    cut = heading_length(lines)
    # A whole cause title may have been run into one line, with prose behind it.
    if cut < len(lines) and sum(map(str.isupper, lines[cut][:40])) > 20:
        cut += 1
    return assemble(case_id, sentences, "\n".join(lines[:cut]), "\n".join(lines[-_FOOT_LINES:]))


def assemble(case_id: str, sentences: Sequence[Sentence], heading: str, foot: str) -> Judgment:
    found = read_metadata(heading, foot)
    provisions = cited_provisions("\n".join(sentence.text for sentence in sentences))
    return Judgment(
        case_id=case_id,
        title=found.title or case_id,
        petitioner=found.petitioner,
        respondent=found.respondent,
        court=found.court,
        date=found.date,
        citation=found.citation,
        parallel_citations=found.parallel_citations,
        category=category_of(provisions),
        provisions=provisions,
        precedents=precedents_in(sentences, found.title or case_id),
        sentences=tuple(sentences),
    )
