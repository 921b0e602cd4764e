"""A column that a report gives as headings over groups of rows, such as "Branch: Pune"."""

import re
from collections import defaultdict

import numpy as np
import pyarrow as pa

from core.loans.ingest.source.gathering import Gathered
from core.loans.ingest.source.headings import column_for

_HEADING = re.compile(r"([^:]{2,30}?)\s*:-?\s*(\S.{0,60})")
_GROUPED_BY = ("branch", "product", "region", "addr_state", "as_of")


def add_section_columns(gathered: Gathered) -> None:
    header = gathered.table.header
    held = set(map(column_for, header))
    sections: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for line, text in (*((0, note) for note in gathered.table.notes), *gathered.remarks):
        found = _HEADING.fullmatch(text)
        role = column_for(found[1]) if found else None
        if found and role in _GROUPED_BY and role not in held and found[2].lower() != "all":
            sections[found[1]].append((line, found[2]))
    for label, starts in sections.items():
        lines, values = zip(*starts, strict=True)
        if len(starts) == 1 and (lines[0] > gathered.lines[0] or column_for(label) == "as_of"):
            continue  # a footer, or a title's date
        which = np.searchsorted(lines, gathered.lines)
        gathered.spool.append(len(header), pa.array(["", *values]).take(which))
        gathered.places = [*gathered.places, len(header)]
        header.append(label)
