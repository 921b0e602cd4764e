"""Questions that work on a given book."""

from core.loans.model.book import Book
from core.loans.model.labels import field_label

_TELLING = ("grade", "purpose", "term", "state", "home_ownership", "income_band", "amount_band")


def examples_for(book: Book | None) -> tuple[str, ...]:
    """With no book yet, those that suit both the sample and the public pack."""
    held = book.dimensions if book else dict.fromkeys((*_TELLING, "status", "year"), (0, 1))
    metric = "default rate" if "status" in held else "number of loans"
    labels = [
        field_label(name, book and book.model) for name in _TELLING if len(held.get(name, ())) > 1
    ]
    questions = [f"What is the {metric} by {label}?" for label in labels[:1]]
    questions += [f"Which {label} has the highest {metric}?" for label in labels[1:2]]
    if len(held.get("year", ())) > 1:
        questions.append(f"Show the {metric} by year")
    return (*questions, "How many loans are there?")[:3]
