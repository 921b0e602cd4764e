"""Holdings, cited cases and the lender's result, on model-labelled Supreme Court judgments."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from core.law.cases.judgment import Judgment
from core.law.cases.reading import judgment_from_text, read_judgments
from core.law.cases.roles import RoleLabeller
from core.law.cases.storage.entry import digest
from core.storage.home import Home

SETS = {"findings": "tuned on", "findings_heldout": "held out"}
_TARGETS = {
    "The holding is among the five": "67%",
    "Another's words are among them": "< 10%",
    "Cited cases found": "85%",
    "The lender's result is right": "80%",
    "  is stated, and wrong": "",
}


def sentence_name(text: str) -> str:
    """The labels name sentences by digest, so that they hold none of a judgment's text."""
    return digest(re.findall(r"[a-z]+", text.lower())[-12:])[:10]


def print_findings(home: Home, aila: dict[str, str]) -> None:
    """Needs the mirror. `aila` has AILA's texts by their names in the archive."""
    mirror, labeller = home.settings.data_mirror, RoleLabeller(home)
    if not mirror or not aila:
        return
    texts = {Path(name).stem: text for name, text in aila.items()}
    for name, called in SETS.items():
        rows = labels(name)
        hits: dict[str, list[bool]] = {measure: [] for measure in _TARGETS}
        for row in rows:
            if "file" in row:
                read = read_judgments(mirror.expanduser() / row["file"])[0]
            else:
                read = judgment_from_text(texts[row["aila"]], row["aila"])
            for measure, hit in marks(labeller.label(read), row):
                hits[measure].append(hit)
        print(f"\n{f'Findings, {len(rows)} judgments, {called}':48}{'target':>8}{'Munshi':>16}")
        for measure, own in hits.items():
            share = f"{sum(own):6} of {len(own):3} {sum(own) / len(own):4.0%}"
            print(f"{measure:48}{_TARGETS[measure]:>8}{share}")


def labels(name: str) -> list[dict[str, Any]]:
    lines = Path(__file__).with_name("questions").joinpath(f"{name}.jsonl").read_text("utf-8")
    return [json.loads(line) for line in lines.splitlines()]


def marks(judgment: Judgment, row: dict[str, Any]) -> Iterator[tuple[str, bool]]:
    """`others` names what the court quotes or retells of counsel, a court below or another case."""
    held = {sentence_name(judgment.sentences[at].text) for at in judgment.holdings}
    yield "The holding is among the five", not held.isdisjoint(row["holdings"])
    if "others" in row:
        yield "Another's words are among them", not held.isdisjoint(row["others"])
    for name in row["cited"]:
        yield "Cited cases found", any(name in each.title.lower() for each in judgment.precedents)
    yield "The lender's result is right", judgment.lender_result == row["lender_result"]
    yield "  is stated, and wrong", judgment.lender_result not in (None, row["lender_result"])
