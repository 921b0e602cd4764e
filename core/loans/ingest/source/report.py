"""What was read from a file, what was skipped and why, for the person who loaded it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from core.text.prose import counted, listed

_EXAMPLES = 3


@dataclass
class FileReport:
    name: str
    loans: int = 0
    noun: str = "loan"
    skipped: Counter[str] = field(default_factory=Counter)
    remarks: list[str] = field(default_factory=list)
    left_out: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    agreed: list[str] = field(default_factory=list)
    """The columns that add up to the file's own total."""
    _where: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))

    def skip(self, reason: str, count: int, *lines: int) -> None:
        if count:
            self.skipped[reason] += count
            self._where[reason] = [*self._where[reason], *lines[:_EXAMPLES]][:_EXAMPLES]

    def leave_out(self, heading: str, reason: str) -> None:
        self.left_out[reason].append(heading)

    def reasons(self) -> list[str]:
        reasons = []
        for reason, count in self.skipped.items():
            lines = [f"{line:,}" for line in self._where[reason]]
            more = ["others"] * (count > len(lines))
            where = f" (line{'s' * (count > 1)} {listed(lines + more)})" if lines else ""
            reasons.append(f"Skipped {counted(count, 'row')}: {reason}{where}.")
        return reasons

    def lines(self) -> list[str]:
        skipped = self.skipped.total()
        head = (
            f"{self.name}: read {counted(self.loans + skipped, 'row')}, kept "
            f"{counted(self.loans, self.noun)}, skipped {skipped:,}."
        )
        dropped = [f"Not kept ({why}): {listed(it, most=20)}." for why, it in self.left_out.items()]
        agreed = [f"The file's own total agrees for {listed(self.agreed)}."] * bool(self.agreed)
        remarks = dict.fromkeys((*self.reasons(), *self.remarks, *dropped, *agreed))
        return [head, *(f"  {line}" for line in remarks)]


def summarised(reports: Sequence[FileReport]) -> list[str]:
    """What is true of an earlier file too is not said again."""
    lines: list[str] = []
    for report in reports:
        head, *remarks = report.lines()
        lines += [head, *(it for it in remarks if it not in lines or "Skipped" in it)]
    return lines
