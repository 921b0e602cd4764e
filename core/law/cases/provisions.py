"""Provisions as judgments cite them, with their counterparts in the old or new code."""

from collections.abc import Callable, Sequence

from core.law.cases.storage.entry import Provision
from core.law.citations import label

Counterparts = Callable[[str, str], Sequence[tuple[str, str]]]


def no_counterparts(act: str, section: str) -> Sequence[tuple[str, str]]:
    return ()


def with_counterparts(provision: Provision, counterparts: Counterparts) -> list[Provision]:
    act, section = provision
    return [provision, *(counterparts(act, section) if act else ())]


def provision_label(provision: Provision) -> str:
    act, section = provision
    return label(act, section) if act else f"section {section}"
