"""How the loaded judgments' dispositions were read."""

from collections import Counter
from collections.abc import Sequence

from bot.evaluation.labels import share
from core.assistant import Assistant
from core.context import WORKSPACE
from core.law.cases.judgment import Disposition
from core.law.cases.search.backtest import recorded_backtest
from core.law.cases.storage.catalogue import CaseCatalogue
from core.text.prose import aligned
from core.value import Value


class LabelledCase(Value, extra="ignore"):
    case_id: str
    disposition: Disposition


def report(assistant: Assistant, labels: Sequence[LabelledCase]) -> str:
    """Accuracy on the labels. Those marked `unclear` are not scored."""
    read = _dispositions(assistant)
    clear = [label for label in labels if label.disposition != "unclear"]
    loaded = [label for label in clear if label.case_id in read]
    lines = [
        f"{label.case_id}: expected {label.disposition}, got {read[label.case_id]}"
        for label in loaded
        if read[label.case_id] != label.disposition
    ]
    lines.append(f"Dispositions right: {share(len(loaded) - len(lines), len(loaded))}")
    if absent := len(clear) - len(loaded):
        lines.append(f"Not loaded, and so not scored: {absent:,}")
    return "\n".join(lines)


def summary(assistant: Assistant) -> str:
    """What can be said without labels: how many orders were read each way."""
    counts = Counter(_dispositions(assistant).values())
    rows = [[name, share(count, counts.total())] for name, count in counts.most_common()]
    table = aligned([["Disposition, as read", "Judgments"], *rows])
    return f"{table}\n{recorded_backtest().describe()}"


def _dispositions(assistant: Assistant) -> dict[str, Disposition]:
    records = CaseCatalogue(assistant.home.db).visible([WORKSPACE])
    return {record.case_id: record.disposition for record in records}
