"""What Slack adds to a judgment: publishing or deleting an upload, and correcting a role."""

from collections.abc import Sequence

from blocks import kit
from blocks.kit import Block
from core.answer import Answer
from core.law.cases.judgment import ROLES, Judgment
from core.law.cases.results import CaseExcerpts

PUBLISH = "cases:publish"
DELETE = "cases:delete"
CORRECT = "cases:correct"


def shown_by_role(answer: Answer) -> CaseExcerpts | None:
    """The answer's excerpts, if it shows one judgment role by role."""
    data = answer.data
    if isinstance(data, CaseExcerpts) and data.layout == "by_role" and data.excerpts:
        return data
    return None


def publish_button(case_id: str) -> Block:
    question = "Everyone in the workspace will be able to read it, and it will count in votes."
    return kit.button("Publish to workspace", PUBLISH, case_id) | kit.confirmation(
        "Publish", "judgment", question
    )


def delete_button(case_id: str) -> Block:
    question = "Its text, roles and vectors will be removed. This cannot be undone."
    button = kit.button("Delete upload", DELETE, case_id, style="danger")
    return button | kit.confirmation("Delete", "judgment", question)


def correct_button(case_id: str, positions: Sequence[int]) -> Block:
    return kit.button("Correct a role", CORRECT, f"{','.join(map(str, positions))} {case_id}")


def correction_form(judgment: Judgment, positions: Sequence[int]) -> Block:
    sentences = [
        kit.option(f"{judgment.sentences[p].role}: {judgment.sentences[p].text}", str(p))
        for p in positions
    ]
    return {
        "type": "modal",
        "callback_id": CORRECT,
        "private_metadata": judgment.case_id,
        "title": kit.plain("Correct a role", 24),
        "submit": kit.plain("Save", 24),
        "close": kit.plain("Cancel", 24),
        "blocks": [
            kit.paragraph(kit.bold(kit.clip(judgment.title, 200))),
            _choice("sentence", "Sentence", sentences),
            _choice("role", "Its role", [kit.option(role, role) for role in ROLES]),
            kit.note("The correction holds for everyone who can see this judgment."),
        ],
    }


def _choice(block_id: str, label: str, options: Sequence[Block]) -> Block:
    menu = kit.menu("Choose", block_id, options)
    return {"type": "input", "block_id": block_id, "label": kit.plain(label, 200), "element": menu}
