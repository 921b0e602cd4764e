"""What a check finds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class CheckResult:
    level: Literal["ok", "warning", "fault"]
    subject: str
    said: str
    fix: str = ""


Findings = Iterator[CheckResult]
