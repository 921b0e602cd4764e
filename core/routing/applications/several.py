"""A message's applicants: one, or several in a pasted table or a list. They are never blended."""

import re
from collections.abc import Iterator

from core.credit.model.fields import Field, FieldSet
from core.errors import InputError
from core.query import PredictQuery, Scalar
from core.routing.applications.own_words import OwnWords, own_words
from core.routing.applications.reading import ApplicationReading
from core.routing.message import ParsedMessage
from core.routing.tagging.spans import whole
from core.routing.tokens import tokenise
from core.text.amounts import AMOUNT_PATTERN
from core.text.prose import quoted

MOST_APPLICANTS = 20
_TOO_MANY = f"A message can hold {MOST_APPLICANTS} applicants. Send me more as a CSV or xlsx file."
_NUMBERED = re.compile(
    r"(?i)\b(?:applicant|application|borrower|customer|case|file) ?(?:no\.? ?|#)?"
    r"(?:[1-9]|one|two|three|[a-e])\s*[:)-]"
    r"|\b(?:first|second|third|other|another|next) (?:applicant|borrower|customer|one)\b"
)
_BREAKS = (r"\n\s*\n", r"\n", r";", r"(?<=[.?])\s+(?=[A-Z])", r"(?i),? (?:and|vs\.?|versus|or) ")
_RULE = re.compile(r"[\s|:+-]*")
_CELL = re.compile(rf"(?i)-?(?:\d+ ?(?:months?|years?|yrs?|m)\b|{AMOUNT_PATTERN})(?=\s|$)|\S+")
_WORD = re.compile(r"\S+")
_FIGURE = re.compile(r"(?<![\w])\d")
_LONGEST_HEADING = 5
_HEADER_WITHIN = 5


def read_applications(message: ParsedMessage) -> PredictQuery:
    if table := pasted_table(message):
        return table
    reading = ApplicationReading(message)
    numbered = numbers_its_applicants(message)
    if reading.repeated or numbered:
        for pattern in (*[_NUMBERED.pattern] * numbered, *_BREAKS):
            if several := _split(message, re.split(pattern, message.text)):
                return several
    if numbered and not reading.doubt:
        return PredictQuery(
            doubt="Put each applicant on a line of their own, with all their figures."
        )
    return reading.query()


def numbers_its_applicants(message: ParsedMessage) -> bool:
    return len(_NUMBERED.findall(message.text)) > 1


def _split(message: ParsedMessage, parts: list[str]) -> PredictQuery | None:
    """A part with one field may be meant for all of them, so it is not guessed at."""
    if len(parts) > 3 * MOST_APPLICANTS:
        return PredictQuery(doubt=_TOO_MANY)
    readings = [
        ApplicationReading(ParsedMessage(it, message.lexicon)) for it in parts if it.strip()
    ]
    queries = [it.query() for it in readings if it.given or it.doubt]
    if len(queries) < 2 or any(it.doubt or len(it.features) < 2 for it in queries):
        return None
    shared = set.intersection(*(set(it.features) for it in queries))
    remarks = tuple(dict.fromkeys(remark for it in queries for remark in it.remarks))
    return _together([it.features for it in queries], remarks) if shared else None


def _together(rows: list[dict[str, Scalar]], remarks: tuple[str, ...]) -> PredictQuery:
    if len(rows) > MOST_APPLICANTS:
        return PredictQuery(doubt=_TOO_MANY)
    return PredictQuery(features=rows[0], others=tuple(rows[1:]), remarks=remarks)


def pasted_table(message: ParsedMessage) -> PredictQuery | None:
    """A line of field names, and under it a line for each applicant."""
    lines = [it.strip().strip("|") for it in message.text.split("\n") if not _RULE.fullmatch(it)]
    for place, line in enumerate(lines[:-1][:_HEADER_WITHIN]):
        own, line = own_words(message.lexicon), re.split(r"[:?] ", line)[-1]
        mark = next((it for it in "|;," if it in line), None)
        header = list(map(str.strip, line.split(mark)) if mark else _headings(line, own.fields))
        others = [it for it in header if not own.fields.called(re.sub(r" ?\(.*\)", "", it))]
        if len(header) - len(others) < max(2, len(others) + (mark is None)) or any(
            map(_FIGURE.search, others)
        ):
            continue
        if not _FIGURE.search(lines[place + 1]):
            continue
        if beside := [it for it in lines[:place] if re.search(r"\d\d", it)]:
            return PredictQuery(doubt=f"Put every figure in the table: “{beside[0][:80]}” is not.")
        rows = [it for it in lines[place + 1 :] if _FIGURE.search(it)]
        return _of_rows(header, rows[: MOST_APPLICANTS + 1], mark, own)
    return None


def _of_rows(header: list[str], lines: list[str], mark: str | None, own: OwnWords) -> PredictQuery:
    """Read as a file with the same cells would be."""
    from core.credit.application.columns import ApplicationColumns  # it loads PyArrow

    try:
        layout = ApplicationColumns(own.fields, header, "The table")
        fields = {column.at: column.field for column in layout.columns.values()}
        rows = [
            [it.strip() for it in line.split(mark)]
            if mark
            else _cells(line, len(header), fields, own)
            for line in lines
        ]
        if odd := [line for line, row in zip(lines, rows, strict=True) if len(row) != len(header)]:
            raise InputError(
                f"I cannot match “{odd[0][:80]}” to the {len(header)} headings. Put | between the "
                "cells, or send the table as a file."
            )
        layout.study(rows)
        read = [
            {n: layout.cell(it, row[it.at]) for n, it in layout.columns.items()} for row in rows
        ]
    except (InputError, ValueError) as error:
        return PredictQuery(doubt=str(error))
    remarks = list(layout.unit_notes())
    if others := [heading for at, heading in enumerate(header) if at not in fields and heading]:
        remarks.append(f"Not used, as the model has no such field: {quoted(others)}.")
    features = [
        {name: it if isinstance(it, str) else whole(it) for name, it in row.items() if it != ""}
        for row in read
    ]
    return _together(features, tuple(remarks))


def _headings(line: str, fields: FieldSet) -> Iterator[str]:
    words = line.split()
    while words:
        sizes = range(min(_LONGEST_HEADING, len(words)), 1, -1)
        size = next((n for n in sizes if fields.called(" ".join(words[:n]))), 1)
        size += size < len(words) and words[size].startswith(("(", "%"))
        yield " ".join(words[:size])
        del words[:size]


def _cells(line: str, width: int, fields: dict[int, Field], own: OwnWords) -> list[str]:
    """Of a row set out with spaces, in which "Two Wheeler" and "5 lakh" are each one cell."""
    if len(cells := line.split()) == width:
        return cells
    cells, rest = [], line
    while rest := rest.strip():
        field, following = fields.get(len(cells)), fields.get(len(cells) + 1)
        found = (_CELL if field and field.unit != "choice" else _WORD).match(rest)
        end = found.end() if found else len(rest)
        tokens = tokenise(rest)
        if field and (value := own.value_at(field.name, tokens, 0)):
            end = max(end, tokens[value[0] - 1].end)
        elif not field and following and following.unit != "choice":
            end = max(end, len(re.split(r"\s(?=\W?\d)", rest)[0]))  # a name of several words
        elif not field and following:
            starts = (
                it.start
                for n, it in enumerate(tokens)
                if n and own.value_at(following.name, tokens, n)
            )
            end = next(starts, end)
        cells.append(rest[:end].strip())
        rest = rest[end:]
    return cells
