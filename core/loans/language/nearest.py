"""For a word that the reader does not know: what the workspace said it means, or might mean."""

import re
from collections.abc import Iterator, Mapping

from core.loans.language.lexicon import BookLexicon
from core.loans.language.reader import BookReading, read
from core.query import CohortQuery, Suggestion, Synonym

MOST_OFFERED = 4
_MOST_TRIED = 12
_LONGEST_PHRASE = 60
_ALIKE = 72
"""RapidFuzz's score, out of 100, from which two phrases look related."""
_BEFORE_A_COLUMN = re.compile(
    r"(?i)\b(?:by|per|each|which|across|average|avg|median|total|top \d+)\s+"
    r"(?:(?:the )?(?:borrower|customer)(?:'?s)?\s+)?$"
)


def with_synonyms(
    text: str, reading: BookReading, synonyms: Mapping[str, str]
) -> tuple[str, list[str]]:
    """The text with its unknown phrases replaced, and a remark for each. No known word changes."""
    remarks = []
    for start, end in reversed(reading.unknown):
        if meaning := synonyms.get(Synonym.folded(typed := text[start:end])):
            text = f"{text[:start]}{meaning}{text[end:]}"
            remarks.append(
                f"I read “{typed}” as “{meaning}”, as was confirmed in this workspace. "
                f"To undo that, say “forget the synonym {typed}”."
            )
    return text, remarks


def names_a_column(text: str, reading: BookReading) -> bool:
    """Whether the first unknown phrase stands where a column would: "by gender"."""
    start, end = reading.unknown[0]
    return bool(_BEFORE_A_COLUMN.search(text[:start]) or re.match(r"(?i)[ -]?wise\b", text[end:]))


def suggestions(
    text: str, reading: BookReading, lexicon: BookLexicon, last: CohortQuery | None
) -> tuple[Suggestion, ...]:
    """The same question with the unknown phrase replaced, wherever that makes it whole."""
    if len(reading.unknown) != 1:
        return ()
    start, end = reading.unknown[0]
    typed = text[start:end]
    if len(typed) > _LONGEST_PHRASE:
        return ()
    found: dict[CohortQuery, Suggestion] = {}
    for meaning, alike in list(_candidates(text, reading, lexicon))[:_MOST_TRIED]:
        tried = read(f"{text[:start]}{meaning}{text[end:]}", lexicon, last)
        if not tried.is_whole or tried.query == reading.query.but(unsupported=()):
            continue
        # A button that only offers another question teaches nothing.
        synonym = Synonym(phrase=Synonym.folded(typed), meaning=meaning) if alike else None
        label = f"“{typed}” means {meaning}" if alike else f"Use {meaning} instead"
        found.setdefault(
            tried.query, Suggestion(label=label, query=tried.query.but(confirms=synonym))
        )
    return tuple(found.values())[:MOST_OFFERED]


def _candidates(
    text: str, reading: BookReading, lexicon: BookLexicon
) -> Iterator[tuple[str, bool]]:
    """Phrases to try, the nearest first, each with whether it may be what was meant."""
    from rapidfuzz import fuzz, process

    start, end = reading.unknown[0]
    meanings = lexicon.meanings
    yield from ((meaning, False) for meaning in reading.choices)
    near = process.extract(text[start:end].lower(), list(meanings), scorer=fuzz.WRatio, limit=40)
    close = (meanings[key] for key, score, _ in near if score >= _ALIKE and len(key) > 3)
    yield from ((meaning, not reading.lacks) for meaning in list(dict.fromkeys(close))[:5])
    if names_a_column(text, reading):
        columns = (it for it in lexicon.model.columns if it.type == "category" and not it.internal)
        few = sorted(columns, key=lambda it: (not it.role, it.distinct < 2))
        yield from ((column.label, False) for column in few[:6])
    elif not reading.query.measures:
        usual = ("default_rate", "par30", "gnpa", "outstanding", "loan_count")
        held = (lexicon.catalogue.measures.get(name) for name in usual)
        yield from ((measure.label, False) for measure in held if measure)
