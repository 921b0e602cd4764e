"""Holdings, cited cases and the lender's result, on model-labelled Supreme Court judgments."""

import json
import re
from pathlib import Path

from core.law.cases.judgment import Judgment
from core.law.cases.reading import judgment_from_text, read_judgments
from core.law.cases.roles import RoleLabeller
from core.law.cases.storage.entry import digest
from core.storage.home import Home


def sentence_name(text: str) -> str:
    """The labels name sentences by digest, so that they hold none of a judgment's text."""
    return digest(re.findall(r"[a-z]+", text.lower())[-12:])[:10]


def print_findings(home: Home, aila: dict[str, str]) -> list[Judgment]:
    """Needs the mirror. `aila` has AILA's texts by their names in the archive."""
    mirror, labeller = home.settings.data_mirror, RoleLabeller(home)
    if not mirror or not aila:
        return []
    lines = Path(__file__).with_name("questions").joinpath("findings.jsonl").read_text("utf-8")
    labels = [json.loads(line) for line in lines.splitlines()]
    texts = {Path(name).stem: text for name, text in aila.items()}
    read = [
        labeller.label(
            read_judgments(mirror.expanduser() / row["file"])[0]
            if "file" in row
            else judgment_from_text(texts[row["aila"]], row["aila"])
        )
        for row in labels
    ]
    both = list(zip(read, labels, strict=True))
    held = [
        any(sentence_name(j.sentences[at].text) in row["holdings"] for at in j.holdings)
        for j, row in both
    ]
    cited = [
        any(name in precedent.title.lower() for precedent in j.precedents)
        for j, row in both
        for name in row["cited"]
    ]
    right = [j.lender_result == row["lender_result"] for j, row in both]
    wrong = [j.lender_result not in (None, row["lender_result"]) for j, row in both]
    print(f"\n{f'Findings, {len(read)} judgments':48}{'target':>8}{'Munshi':>18}")
    for name, target, hits in (
        ("The holding is among the five", "67%", held),
        ("Cited cases found", "85%", cited),
        ("The lender's result is right", "80%", right),
        ("  is stated, and wrong", "", wrong),
    ):
        print(f"{name:48}{target:>8}{sum(hits):6} of {len(hits):3} {sum(hits) / len(hits):4.0%}")
    return read
