"""The published tables of which new section replaced which old one, as they stand."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from core.law.citations import normal_section
from core.law.statutes.provision import Key, Link

TABLES = ("COMPARISON SUMMARY BNS to IPC.xlsx", "bnss_crosswalk.jsonl")
_NEW = re.compile(r"(\d+)\s*(\(\w+\))?([,/]\s*\()?")
_OLD = re.compile(r"(\d+(?:[- ]?[A-Z]{1,2}\b)?)(?:\s+to\s+(\d+))?")


def read_table(path: Path) -> Iterator[Link]:
    if path.suffix == ".xlsx":
        from python_calamine import CalamineWorkbook

        rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
        for row in rows:
            yield from _links("BNS", _cell(row[0]), "IPC", _cell(row[2]))
        return
    for line in path.read_text(encoding="utf-8").splitlines():
        entry = json.loads(line)
        yield from _links("BNSS", entry["bnss_section_no"], "CrPC", entry["crpc_section_no"] or "")


def _cell(value: object) -> str:
    return str(int(value)) if isinstance(value, float) else str(value)


def _links(new_act: str, new: str, old_act: str, old: str) -> Iterator[Link]:
    """Cells read "351 (2)/\\n(3)", "230 to 232, 489A", "23 Clause-1" or "New"."""
    if not (source := _NEW.search(new)) or new.startswith(("-", "(")):
        return
    part = None if source[3] else source[2]
    for first, last in _OLD.findall(re.sub(r"\(\w+\)|Clause-\d", "", old)):
        numbers = map(str, range(int(first), int(last) + 1)) if last else [normal_section(first)]
        for number in numbers:
            yield Link("listed", Key(new_act, source[1]), Key(old_act, number), part)
