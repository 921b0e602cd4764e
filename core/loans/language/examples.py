"""What can be asked of a given book, in its own words."""

from core.loans.language.lexicon import BookLexicon
from core.loans.language.reader import read
from core.text.prose import listed

_MOST_LISTED = 30


def examples_for(lexicon: BookLexicon) -> tuple[str, ...]:
    """Only those that read back whole."""
    model, measures = lexicon.model, lexicon.catalogue.measures
    shown = [it for it in model.columns if not it.internal and it.kind == "fact"]
    usual = ("product", "branch", "grade", "purpose", "state")
    groups = [it for it in shown if it.type == "category" and 1 < len(it.values) <= 60]
    groups.sort(key=lambda it: usual.index(it.name) if it.name in usual else len(usual))
    numbers = [it.label for it in shown if it.type == "number" and it.distinct > 12]
    held = (measures[name].label for name in ("par30", "default_rate") if name in measures)
    figure = next(held, None) or (
        f"average {numbers[0]}" if numbers else f"number of {model.noun}s"
    )
    questions = [f"What is the {figure} by {it.label}?" for it in groups[:1]]
    questions += [f"Which {it.label} has the highest {figure}?" for it in groups[1:2]]
    if len(model.snapshots) > 1:
        questions += [f"Show the {figure} by month", f"Why did {figure} change?"]
        questions += ["Roll rates", "Monthly review"] if model.has("dpd") else []
    elif lexicon.date_column or lexicon.year_column:
        questions.append(f"Show the {figure} by year")
    if lexicon.lends and not lexicon.is_live:
        questions += [f"{it.label.capitalize()} mix by year" for it in groups[:1]]
    questions.append(f"How many {model.noun}s are there?")
    return tuple(it for it in questions if read(it, lexicon).is_whole)


def contents(lexicon: BookLexicon) -> tuple[str, ...]:
    """A line each for the book's measures, for what it can be cut by, and for its numbers."""
    model = lexicon.model
    columns = [it for it in model.columns if not it.internal]
    measures = lexicon.catalogue.measures.values()
    own = [it for it in measures if it.name in model.measures]
    named = own + [it for it in measures if lexicon.lends and it.words and it not in own]
    lines = {
        "Measures": [it.label for it in named],
        "Group or filter by": [
            it.label for it in columns if it.type in ("category", "flag", "date")
        ],
        "Add up, average, rank or band": [it.label for it in columns if it.type == "number"],
    }
    held = {heading: list(dict.fromkeys(labels)) for heading, labels in lines.items() if labels}
    return tuple(f"{it}: {listed(labels, most=_MOST_LISTED)}." for it, labels in held.items())
