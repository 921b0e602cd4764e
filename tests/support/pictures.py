"""Draw messages in Chromium, with an imitation of Slack's layout. Needs Node and Chromium.

python -m tests.support.pictures OUT.png "a question" "a follow-up" ...
"""

import json
import os
import re
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

from blocks import kit
from blocks.render import render
from bot.cli.shell import opened
from core.context import Context

RENDERER = Path(__file__).parent / "renderer"
WIDTH = 760


def draw(messages, path):
    """Each message is a list of blocks from Munshi, or a string that somebody typed."""
    if not (RENDERER / "node_modules").exists():
        subprocess.run(["npm", "install", "--silent"], cwd=RENDERER, check=True)
    shown = [
        {"name": "You", "blocks": [kit.paragraph(message)]}
        if isinstance(message, str)
        else {"name": "Munshi", "blocks": message}
        for message in messages
    ]
    html = subprocess.check_output(
        ["node", RENDERER / "render.cjs"], input=json.dumps(shown).encode()
    )
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder) / "page.html"
        page.write_bytes(html)
        height = int(re.search(rb"<title>(\d+)", _chromium(page, 1000, "--dump-dom"))[1])
        _chromium(page, height, f"--screenshot={Path(path).resolve()}")


def conversation(assistant, questions):
    """The messages of one thread."""
    context = Context(thread=secrets.token_hex(8))
    for question in questions:
        yield question
        yield render(assistant.ask(question, context)).blocks


def _chromium(page, height, action):
    command = [
        "chromium",
        "--headless",
        "--disable-gpu",
        "--hide-scrollbars",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        f"--user-data-dir={page.parent / 'profile'}",
        f"--window-size={WIDTH},{height}",
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
        action,
        page.as_uri(),
    ]
    return subprocess.check_output(command, stderr=subprocess.DEVNULL, timeout=120)


if __name__ == "__main__":
    with opened() as assistant:
        draw(list(conversation(assistant, sys.argv[2:])), sys.argv[1])
