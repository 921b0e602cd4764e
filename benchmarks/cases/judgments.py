"""How well roles are labelled and dispositions are read, for `python -m benchmarks eval cases`."""

import json
import re
import tarfile
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from sklearn.metrics import f1_score

from benchmarks.cases.aila import ARCHIVE
from benchmarks.cases.role_baseline import RoleBaseline
from bot.cli.shell import ProgressLine
from core.law.cases.analysis.disposition import reporter_line, with_disposition
from core.law.cases.judgment import ROLES, Disposition, Judgment, Sentence
from core.law.cases.reading import judgment_from_text
from core.law.cases.reading.assembly import from_sentences
from core.law.cases.reading.build import distinct
from core.law.cases.reading.pack import build_judgments, build_split
from core.law.cases.roles import RoleLabeller
from core.query import Role
from core.storage.home import Home

_FOUR_CLASSES: dict[Role, str] = {
    "Facts": "Facts",
    "Issue": "Facts",
    "Arguments of Petitioner": "Arguments",
    "Arguments of Respondent": "Arguments",
    "Reasoning": "Reasoning",
    "Decision": "Decision",
}
_AILA_JUDGMENTS = 400

Labelling = Callable[[Sequence[str]], list[Role]]


def print_roles(home: Home) -> None:
    training = [document.sentences for document in distinct(build_split(home.packs, "train"))]
    held_out = [document.sentences for document in build_split(home.packs, "dev")]
    labeller = RoleLabeller(home)
    labeller.prepare(ProgressLine())

    def munshi(texts: Sequence[str]) -> list[Role]:
        judgment = from_sentences("dev", [Sentence(text=text) for text in texts])
        return [sentence.role for sentence in labeller.label(judgment).sentences]

    columns = [_role_scores(way, held_out) for way in (RoleBaseline(training).roles, munshi)]
    targets = {"Macro F1": "0.750", "Weighted F1": "0.870"}
    print(f"\nRoles: BUILD's dev split, {sum(map(len, held_out)):,} sentences")
    print(f"{'':48}{'target':>8}{'baseline':>10}{'Munshi':>8}")
    for name in columns[0]:
        print(f"{name:48}{targets.get(name, ''):>8}{columns[0][name]:10.3f}{columns[1][name]:8.3f}")


def _role_scores(label: Labelling, judgments: Sequence[Sequence[Sentence]]) -> dict[str, float]:
    truth = [sentence.role for judgment in judgments for sentence in judgment]
    found = [role for judgment in judgments for role in label([s.text for s in judgment])]
    by_role = f1_score(truth, found, labels=ROLES, average=None)
    scores = {
        "Macro F1": by_role.mean(),
        "Weighted F1": f1_score(truth, found, average="weighted"),
        **{f"  {role}": score for role, score in zip(ROLES, by_role, strict=True)},
    }
    bare = [[s for s in judgment if s.role != "None"] for judgment in judgments]
    classes = [_FOUR_CLASSES[sentence.role] for judgment in bare for sentence in judgment]
    forms: dict[str, Callable[[str], str]] = {
        "Macro F1 in four classes, without preambles": str,
        "  and without capitals or punctuation": lambda text: re.sub(r"\W+", " ", text.lower()),
    }
    for name, form in forms.items():
        roles = [role for judgment in bare for role in label([form(s.text) for s in judgment])]
        merged = [_FOUR_CLASSES.get(role, role) for role in roles]
        scores[name] = f1_score(classes, merged, labels=sorted(set(classes)), average="macro")
    return scores


def print_dispositions(home: Home) -> None:
    labeller = RoleLabeller(home)
    labeller.prepare(ProgressLine())
    library = {judgment.case_id: judgment for judgment in build_judgments(home.packs)}
    aila = aila_texts(home)
    print(f"\n{'Dispositions':48}{'target':>8}{'baseline':>10}{'Munshi':>8}")

    held_out = _labels("dispositions_heldout.jsonl")
    build = [(with_disposition(library[c]), truth) for c, truth in held_out.items() if c in library]
    recent = [
        (labeller.label(judgment_from_text(reporter_line(text)[0], case_id)), held_out[case_id])
        for member, text in aila.items()
        if (case_id := f"aila_{Path(member).stem}") in held_out
    ]
    _print_accuracy(f"Held out, {len(build + recent)} model-labelled", build + recent, "92.0%")
    _print_accuracy(f"  BUILD, {len(build)}", build)
    if recent:
        _print_accuracy(f"  AILA since 2000, {len(recent)}", recent)

    tuned = [(with_disposition(library[c]), d) for c, d in _labels("dispositions.jsonl").items()]
    _print_accuracy(f"BUILD, {len(tuned)} model-labelled, tuned on", tuned)
    relabelled = [(labeller.label(j.but(sentences=_unlabelled(j))), truth) for j, truth in tuned]
    _print_accuracy("  with the model's roles", relabelled)

    if aila:
        reported = [(labeller.label(j), d) for j, d in islice(_reported(aila), _AILA_JUDGMENTS)]
        _print_accuracy(f"AILA, {len(reported)} reporters' lines", reported)
        # A reporter writes "Appeal allowed" when the matter is sent back too.
        merged = [
            (j.but(disposition=d) if j.disposition == "remanded" and "allowed" in d else j, d)
            for j, d in reported
        ]
        _print_accuracy("  counting a remand as allowed", merged)


def _labels(name: str) -> dict[str, str]:
    """Orders labelled `unclear` are not scored."""
    lines = Path(__file__).with_name("questions").joinpath(name).read_text("utf-8").splitlines()
    rows = map(json.loads, lines)
    return {row["case_id"]: row["disposition"] for row in rows if row["disposition"] != "unclear"}


def aila_texts(home: Home) -> dict[str, str]:
    """By their names in the archive. Empty where there is no mirror."""
    mirror = home.settings.data_mirror
    if not mirror or not (archive := mirror.expanduser() / ARCHIVE).is_file():
        return {}
    with tarfile.open(archive) as tar:
        return {
            member.name: file.read().decode()
            for member in tar
            if member.name.endswith(".txt") and (file := tar.extractfile(member))
        }


def _unlabelled(judgment: Judgment) -> tuple[Sentence, ...]:
    return tuple(Sentence(text=sentence.text) for sentence in judgment.sentences)


def _reported(aila: dict[str, str]) -> Iterator[tuple[Judgment, Disposition]]:
    """The pool's judgments without their reporter's line, and what that line said."""
    for member, whole in aila.items():
        text, disposition = reporter_line(whole)
        if "/judgments/" in member and disposition:
            yield judgment_from_text(text, member), disposition


def _first_keyword(judgment: Judgment) -> str:
    decision = " ".join(s.text for s in judgment.sentences if s.role == "Decision").lower()
    return next((word for word in ("allowed", "dismissed", "remanded") if word in decision), "")


def _print_accuracy(name: str, rows: Sequence[tuple[Judgment, str]], target: str = "") -> None:
    baseline = sum(_first_keyword(judgment) == truth for judgment, truth in rows) / len(rows)
    right = sum(judgment.disposition == truth for judgment, truth in rows) / len(rows)
    print(f"{name:48}{target:>8}{baseline:10.1%}{right:8.1%}")
