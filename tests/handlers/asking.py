"""Questions that these tests share, and ways to see what was made of them."""

import json

BY_GRADE = "default rate by grade"
BY_TERM = "default rate by term"
LAW = "What is the punishment for murder?"
CREDIT = "Should we approve a $15,000 loan for a borrower with grade B?"
UNKNOWN = "What is the current employer of a borrower?"


def entries(slack, member):
    return list(slack.bot.services.assistant.records.audit.entries(user=member.id))


def last_reading(slack, member):
    return json.loads(entries(slack, member)[-1].reading)


def has_table(message):
    return any(block["type"] == "table" for block in message.blocks)
