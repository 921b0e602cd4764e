"""An account's remedies: its position, a table of them, and the limitation date."""

from blocks import kit
from blocks.kit import Block
from core.answer import Answer
from core.recovery.results import AccountRemedies


def body(answer: Answer) -> list[Block]:
    result = answer.data
    assert isinstance(result, AccountRemedies)
    rows = [(each.label, each.standing, each.why, each.provision) for each in result.remedies]
    return [
        kit.paragraph(kit.bold(answer.summary)),
        *kit.fields(list(result.position.items())),
        kit.table(("Remedy", "Standing", "Why", "Provision"), rows, labels=4),
        kit.bullets([sentence] for sentence in result.limitation),
    ]
