"""Provisions as judgments cite them. One in an old code and its twin in the new are one subject."""

from collections.abc import Callable, Sequence

from core.law.cases.storage.entry import Provision
from core.law.citations import label

Twins = Callable[[str, str], Sequence[tuple[str, str]]]


def no_twins(act: str, section: str) -> Sequence[tuple[str, str]]:
    return ()


def with_twins(provision: Provision, twins: Twins) -> list[Provision]:
    act, section = provision
    return [provision, *(twins(act, section) if act else ())]


def provision_label(provision: Provision) -> str:
    act, section = provision
    return label(act, section) if act else f"section {section}"
