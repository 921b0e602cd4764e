"""Roles that users have corrected. They outrank the file's own roles and the model's."""

from collections import Counter
from collections.abc import Mapping

from core.law.cases.analysis.findings import with_findings
from core.law.cases.judgment import Judgment
from core.law.cases.storage.entry import digest
from core.query import Role


def sentence_keys(judgment: Judgment) -> list[str]:
    """A name for each sentence that survives a shift in position. Repeats are numbered."""
    seen: Counter[str] = Counter()
    keys = []
    for sentence in judgment.sentences:
        name = digest(sentence.text.split())
        keys.append(f"{name}-{seen[name]}")
        seen[name] += 1
    return keys


def corrected(judgment: Judgment, roles: Mapping[str, Role]) -> Judgment:
    if not roles:
        return judgment
    sentences = tuple(
        sentence.but(role=roles[key], confidence=1.0, labelled_by="person")
        if key in roles
        else sentence
        for key, sentence in zip(sentence_keys(judgment), judgment.sentences, strict=True)
    )
    return with_findings(judgment.but(sentences=sentences))
