"""What surrounds an answer in Slack: who asked for it, Share, and the votes."""

from blocks import kit
from blocks.kit import Block
from core.context import RequestKey
from core.query import Query

SHARE = "share"
FEEDBACK = "feedback"
COMMANDS = kit.note(
    "/munshi QUESTION answers privately. /predict opens the application form. "
    "/munshi schedule every monday 9am QUESTION repeats a question, and /munshi schedules lists "
    "them. For an alert, say “tell me when…”. /munshi matters lists the deadlines that you track. "
    "/munshi book shows what is loaded."
)


def share_button(query: Query, conversation: str, key: RequestKey, label: str = "Share") -> Block:
    return kit.button(label, SHARE, f"{query.id} {conversation} {key.model_dump_json()}")


def read_share_button(value: str) -> tuple[str, str, RequestKey | None]:
    """The query's id, the conversation and the key, which the first release's buttons lack."""
    query_id, conversation, key = [*value.split(" ", 2), "", ""][:3]
    return query_id, conversation, RequestKey.model_validate_json(key) if key else None


def rows(buttons: list[Block], entry: str) -> list[Block]:
    """The buttons, then the two votes on an audit entry, which stay in one row."""
    votes = [
        kit.button("Helpful", f"{FEEDBACK}:helpful", entry),
        kit.button("Not helpful", f"{FEEDBACK}:unhelpful", entry),
    ]
    if len(buttons) + len(votes) <= kit.ROW_LENGTH:
        return kit.actions([*buttons, *votes])
    return [*kit.actions(buttons), *kit.actions(votes)]


def byline(verb: str, user: str) -> Block:
    """Such as "Shared by @asha". The user's id comes from Slack, never from typed text."""
    text = f"{kit.escape(verb)} by <@{kit.escape(user)}>"
    return {"type": "context", "elements": [{"type": "mrkdwn", "text": text, "verbatim": True}]}
