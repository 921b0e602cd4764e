"""The entry point, and the one place where an error becomes a message and an exit code."""

import io
import os
import sys

import typer
from dotenv import dotenv_values
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from bot import logs
from bot.cli.commands import COMMANDS, lazy_group
from bot.tuning import tune_process
from core.errors import DiskFullError, InputError, MunshiError, is_disk_full

app = typer.Typer(
    cls=lazy_group(COMMANDS),
    help="Loan, credit, statute and case questions, answered in Slack or here.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def _start() -> None:
    _export_hub_settings()
    logs.configure()


def main() -> None:
    tune_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # whatever the locale
    try:
        app(prog_name="munshi")
    except InputError as error:
        _fail(str(error), 2)
    except MunshiError as error:
        _fail(str(error), 1)
    except ValidationError as error:
        if not error.title.endswith("Settings"):
            raise
        _fail(" ".join(map(_bad_setting, error.errors())), 2)
    except OSError as error:
        if is_disk_full(error):
            _fail(str(DiskFullError()), 1)
        if error.filename is None:
            raise
        _fail(f"{error.filename}: {error.strerror}", 2)


def _export_hub_settings() -> None:
    """Hugging Face's libraries read HF_TOKEN and the like from the environment only."""
    for name, value in dotenv_values(".env").items():
        if name.startswith("HF_") and value and not os.environ.get(name):
            os.environ[name] = value


def _bad_setting(fault: ErrorDetails) -> str:
    name = str(fault["loc"][0]) if fault["loc"] else ""
    if not name:
        return f"The settings disagree: {fault['msg']}."
    return f"{name if name.isupper() else f'MUNSHI_{name.upper()}'}: {fault['msg']}."


def _fail(message: str, code: int) -> None:
    print(f"munshi: {message}", file=sys.stderr)
    sys.exit(code)
