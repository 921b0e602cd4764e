"""A dozen invented judgments on lending, for when no real ones can be had.

Each file in samples/ opens with its parties, date, category and kind of proceeding. Its
sentences follow, one a line, under the names of their roles.
"""

from datetime import date
from functools import cache
from pathlib import Path

from core.law.cases.analysis.findings import with_findings
from core.law.cases.judgment import ROLES, Judgment, Sentence
from core.law.cases.reading.provisions import cited_provisions
from core.query import Role

COURT = "Sample Court (invented)"
NOTICE = (
    "This judgment is invented, as are its court and parties. It is not law and cannot be cited."
)


def sample_judgments() -> list[Judgment]:
    return [_read(path) for path in sorted(Path(__file__).with_name("samples").glob("*.txt"))]


@cache
def _read(path: Path) -> Judgment:
    header, *lines = path.read_text(encoding="utf-8").splitlines()
    petitioner, respondent, day, category, proceeding = header.split(" | ")
    heading = (
        f"IN THE {COURT.upper()} {proceeding} {petitioner} ... Petitioner "
        f"Versus {respondent} ... Respondent",
        NOTICE,
        f"JUDGMENT Dated {date.fromisoformat(day):%d %B %Y}",
    )
    sentences = [_sentence(text, "None") for text in heading]
    roles = {f"# {role}": role for role in ROLES}
    role: Role = "None"
    for line in lines:
        if line.startswith("#"):
            role = roles[line]
        else:
            sentences.append(_sentence(line, role, paragraph=str(ROLES.index(role) + 1)))
    judgment = Judgment(
        case_id=path.stem,
        title=f"{petitioner} v. {respondent}",
        petitioner=petitioner,
        respondent=respondent,
        court=COURT,
        date=day,
        category=category,
        provisions=cited_provisions("\n".join(lines)),
        invented=True,
        sentences=tuple(sentences),
    )
    return with_findings(judgment)


def _sentence(text: str, role: Role, paragraph: str | None = None) -> Sentence:
    return Sentence(text=text, role=role, confidence=1.0, labelled_by="sample", paragraph=paragraph)
