"""What was read from a file, what was skipped and why, for the person who loaded it."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from core.text.prose import counted, listed

_EXAMPLES = 3


@dataclass
class FileReport:
    name: str
    loans: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    remarks: list[str] = field(default_factory=list)
    _where: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))

    def skip(self, reason: str, count: int, *lines: int) -> None:
        if count:
            self.skipped[reason] += count
            self._where[reason] = [*self._where[reason], *lines[:_EXAMPLES]][:_EXAMPLES]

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
            f"{counted(self.loans, 'loan')}, skipped {skipped:,}."
        )
        return [head, *(f"  {line}" for line in (*self.reasons(), *self.remarks))]
