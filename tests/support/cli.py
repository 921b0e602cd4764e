"""Run the real `munshi` command in a process of its own."""

import json
import os
import subprocess

from tests.support.bot_process import MUNSHI


def munshi(*arguments, stdin=None, **environment):
    return subprocess.run(
        [*MUNSHI, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        text=True,
        env=os.environ | {name: str(value) for name, value in environment.items()},
        timeout=600,
    )


def ask(question, **environment):
    done = munshi("ask", "--json", question, **environment)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
