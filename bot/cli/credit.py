"""`munshi score`, `munshi model` and `munshi decisions`."""

import csv
import io
import json
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from bot.cli.shell import ProgressLine, opened, print_json
from core.context import Context
from core.errors import InputError, MunshiError
from core.query import ModelQuery
from core.text.exports import safe_cell

if TYPE_CHECKING:
    from core.credit.backend import Credit
    from core.credit.decisions.ledger import DecisionRecord

model = typer.Typer(help="The credit model: its card, versions and drift.", no_args_is_help=True)
decisions = typer.Typer(help="The record of credit decisions.", no_args_is_help=True)
AsJson = Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")]
_EXPORTED = (
    "id,at,user,conversation,kind,inputs,model,approve_below,decline_from,default_probability,"
    "decision,reasons,final_decision,decided_by,decided_at,override_reason,earlier_reviews,"
    "policy"
)


def score(file: Annotated[Path, typer.Argument(help="CSV or xlsx, an application a row.")]) -> None:
    """Score a file of applications, and print its rows as CSV with the results."""
    from core.credit.batch import score_file
    from core.documents.reader import require_table

    if not file.is_file():
        raise InputError(f"There is no such file: {file}")
    require_table(file)
    with _credit() as credit:
        credit.serving(ProgressLine())
        _only_score()
        scored = score_file(credit, file, _csv_output(), Context(), ProgressLine())
    print(scored.summary, *scored.notes, sep="\n", file=sys.stderr)


@model.command()
def card(as_json: AsJson = False) -> None:
    """Show the serving model's data, validation, drivers and cut-offs."""
    _show(ModelQuery(view="card"), as_json)


@model.command()
def drift(as_json: AsJson = False) -> None:
    """Compare recent applications with the training data."""
    _show(ModelQuery(view="drift"), as_json)


@model.command()
def policy(as_json: AsJson = False) -> None:
    """Check the policy file against the loaded book, and show its rules."""
    _show(ModelQuery(view="policy"), as_json)


@model.command("list")
def list_versions() -> None:
    """List every stored version."""
    from core.text.prose import aligned

    with opened() as assistant:
        lifecycle = assistant.backends.credit.lifecycle
        cards, deployment = lifecycle.registry.cards(), lifecycle.current()
    rows = [
        [
            each.version + (" (serving)" if deployment and name == deployment.generation else ""),
            each.trained_at[:16].replace("T", " "),
            each.book.source,
            f"{each.validation.results[0].auc:.3f}",
        ]
        for name, each in cards.items()
    ]
    head = ["Version", "Trained (UTC)", "Book", "AUC"]
    print(aligned([head, *rows], labels=3) if rows else "No model has been trained.")


@model.command()
def train(
    force: Annotated[bool, typer.Option("--force", help="Serve it even if it is no use.")] = False,
) -> None:
    """Train a new version on the loaded book."""
    with _credit() as credit:
        deployment = credit.lifecycle.train(ProgressLine(), force=force)
    if deployment.generation is None:
        raise InputError(deployment.explanation)
    print(deployment.explanation)


@model.command()
def rollback(
    version: Annotated[str | None, typer.Argument(help="Default: the one before.")] = None,
) -> None:
    """Serve an earlier version, until the next load of loans or the next training."""
    with opened() as assistant:
        print(assistant.backends.credit.lifecycle.roll_back(version).explanation)


@decisions.command()
def export(
    since: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="In UTC.")] = None,
) -> None:
    """Print the decisions as CSV, oldest first, with what people decided."""
    writer = csv.writer(_csv_output(), lineterminator="\n")
    writer.writerow(_EXPORTED.split(","))
    with opened() as assistant:
        for page in assistant.backends.credit.ledger.pages(since and since.replace(tzinfo=UTC)):
            writer.writerows([safe_cell(cell) for cell in _exported(record)] for record in page)


@decisions.command()
def replay(
    decision_id: Annotated[str | None, typer.Argument(help="Default: all of them.")] = None,
) -> None:
    """Score stored decisions again with their own model and policy. Exits 1 if any differs."""
    count = differing = 0
    with opened() as assistant:
        credit = assistant.backends.credit
        for page in [[credit.ledger.get(decision_id)]] if decision_id else credit.ledger.pages():
            for record, probability, verdict in credit.replay(page):
                same = (record.probability, record.decision) == (probability, verdict)
                count, differing = count + 1, differing + (not same)
                if decision_id or not same:
                    print(
                        f"{record.id}: model {record.model} gave {record.probability:.6f} "
                        f"({record.decision}), and now gives {probability:.6f} "
                        f"({verdict})."
                    )
    if differing:
        raise MunshiError(f"{differing:,} of {count:,} decisions replay differently.")
    print(f"{count:,} of {count:,} decisions replay to the same figure.")


def _only_score() -> None:
    """XGBoost imports scikit-learn if it can, for wrappers that only training uses."""
    sys.modules.setdefault("sklearn", None)  # type: ignore[arg-type]


def _csv_output() -> TextIO:
    """A file's encoding should not depend on the terminal's, which may lack its characters."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    return sys.stdout


@contextmanager
def _credit() -> Iterator["Credit"]:
    """Without the Assistant where a book is loaded, since its readers are slow to import."""
    from core.credit.backend import Credit
    from core.loans.backend import Loans
    from core.storage.home import Home

    with closing(Home()) as home:
        if (loans := Loans(home)).book():
            yield Credit(home, loans)
            return
    with opened() as assistant:
        assistant.library.ensure("loans", ProgressLine())
        yield assistant.backends.credit


def _show(query: ModelQuery, as_json: bool) -> None:
    with _credit() as credit:
        credit.serving(ProgressLine())
        answer = credit.answer(query, Context())
    if as_json:
        print_json(answer.to_json())
    else:
        print(answer.text)


def _exported(record: "DecisionRecord") -> list[object]:
    reviews = [
        [each.decision, each.user, each.at.isoformat(timespec="seconds"), each.reason]
        for each in record.reviews
    ]
    return [
        record.id,
        record.at.isoformat(timespec="seconds"),
        record.user,
        record.conversation,
        record.kind,
        json.dumps(record.inputs),
        record.model,
        record.cut_offs.approve_below,
        record.cut_offs.decline_from,
        f"{record.probability:.6f}",
        record.decision,
        "; ".join(record.reasons),
        *(reviews[-1] if reviews else [""] * 4),
        json.dumps(reviews[:-1]) if reviews[1:] else "",
        record.policy or "",
    ]
