"""The public packs: `cases` (BUILD, and lending judgments of 2024) and `leading`."""

import zipfile
from typing import Literal

from core.datasets.loadable import Progress, no_progress
from core.datasets.packs import Packs
from core.law.cases.judgment import Judgment
from core.law.cases.parties import name_words
from core.law.cases.reading.build import BuildDocument, build_documents, distinct
from core.law.cases.reading.files import read_judgments

CREDIT = "BUILD (OpenNyAI, Kalamkar et al. 2022, CC BY-SA 4.0) and Supreme Court of India records"

LEADING_CREDIT = "court records, as printed by Indian Kanoon"

WITHHELD = frozenset(
    f"build_{number}"
    for number in (
        *(1725, 1747, 1753, 1757, 1782, 4101, 4106, 4130),
        *(4142, 4144, 4174, 4179, 4212, 4232, 4253, 4264),
    )
)
"""These concern sexual offences, and are kept out of the searchable library."""


def build_split(packs: Packs, split: Literal["train", "dev"]) -> list[BuildDocument]:
    """Raises UnavailableError when the pack cannot be had."""
    [path] = packs.fetch("cases", suffix=".zip")
    with zipfile.ZipFile(path) as archive:
        documents = build_documents(archive.read(f"datasets/{split}.json"), path.name)
    return [document for document in documents if document.sentences]


def build_judgments(packs: Packs, progress: Progress = no_progress) -> list[Judgment]:
    documents = distinct(build_split(packs, "train") + build_split(packs, "dev"))
    documents = [document for document in documents if document.case_id not in WITHHELD]
    judgments = []
    for document in documents:
        judgments.append(document.judgment())
        progress("Reading BUILD", len(judgments), len(documents))
    return judgments


def lending_judgments(packs: Packs, progress: Progress = no_progress) -> list[Judgment]:
    """Without roles. Each is known by its neutral citation, as in `2024-INSC-205`."""
    paths = packs.fetch("cases", progress, suffix=".pdf")
    judgments = []
    for path in paths:
        [judgment] = read_judgments(path)
        case_id = (judgment.citation or judgment.case_id).replace(" ", "-")
        judgments.append(judgment.but(case_id=case_id))
        progress("Reading the lending judgments", len(judgments), len(paths))
    return judgments


def pack_judgments(packs: Packs, progress: Progress = no_progress) -> list[Judgment]:
    return build_judgments(packs, progress) + lending_judgments(packs, progress)


def leading_judgments(packs: Packs, progress: Progress = no_progress) -> list[Judgment]:
    """Each is known by its first party and year, as in `Laxmi-Dyechem-2012`."""
    read = [read_judgments(path)[0] for path in packs.fetch("leading", progress)]
    return [
        judgment.but(
            case_id="-".join([*name_words(judgment.title)[:2], str(judgment.year)]).title()
        )
        for judgment in read
    ]
