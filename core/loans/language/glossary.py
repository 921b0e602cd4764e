"""The phrases that one book brings: its headings, values, measures and the name of its rows."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from core.loans.language.book import RELEASED_NUMBERS, ReadableBook, column_for
from core.loans.language.spans import Sense
from core.loans.language.tokens import key_of_phrase
from core.loans.language.vocabularies import alternatives, vocabulary, word_set
from core.loans.model.measures import Catalogue
from core.loans.model.roles import roles
from core.loans.model.semantic import Cell, Column, SemanticModel
from core.query.expressions import Arithmetic, Named

Entries = Iterator[tuple[str, Sense]]
"""Phrases as they are written, each with a meaning."""

_KINDS = {"number": "number_column", "category": "column", "id": "column"}
_MOST_VALUES = 20_000
"""Of one column. More than this are identifiers, and no words that people type."""
_STANDS_IN = {"product": "purpose", "funded_amnt": "loan_amnt"}
_AS_LENT = "the amount lent, as the book has no outstanding balances"
_AS_DEFAULT = "default, as the book records how loans ended and not days past due"


def column_sense(column: Column) -> Sense:
    return Sense(_KINDS.get(column.type, column.type), column.name, column.name)


def stated(book: ReadableBook, catalogue: Catalogue) -> Entries:
    """What the book and the trade call things outright, the most telling first."""
    model = book.model
    lends = model.noun == "loan"
    trade = vocabulary("lending") if lends else defaultdict(dict)
    for name, measure in catalogue.measures.items():
        if lends or name in model.measures:
            for phrase in (*measure.words, *trade["measure"].get(name, ()), measure.label):
                if name.startswith("avg_") and phrase.startswith("average"):
                    continue  # the grammar makes these, and can share the "average" in a list
                if name == "outstanding" and not model.has("outstanding"):
                    yield (
                        phrase,
                        Sense("measure", "total_amount", Named(name="total_amount"), note=_AS_LENT),
                    )
                else:
                    yield phrase, Sense("measure", name, Named(name=name))
    for name, segment in catalogue.segments.items() if lends else ():
        for phrase in (*segment.words, *trade["segment"].get(name, ())):
            yield phrase, Sense("segment", name)
    columns = [column for column in model.columns if not column.internal]
    if model.has("monthly_inc") and (monthly := model.by_name["monthly_inc"]).heading:
        # A plain "income" is the one that the file holds.
        for phrase in ("income", "salary", "earning", "earn", "inc"):
            yield phrase, column_sense(monthly)._replace(note=monthly.label)
    for column in columns:
        for phrase in (column.heading or column.label, column.name, *column.words[:1]):
            yield phrase, column_sense(column)
    for column in columns:
        for phrase in (column.label, *column.words, *trade["column"].get(column.name, ())):
            yield phrase, column_sense(column)
    for dimension in model.derived:
        for phrase in (dimension.name, *dimension.words) if dimension.bands else ():
            yield phrase, Sense("column", dimension.name, dimension.name)
    for column in columns:
        yield from _values(column, book)
    if lends:
        yield from row_nouns(book)


def lacking(book: ReadableBook, catalogue: Catalogue) -> Entries:
    """The trade's words for what this book does not have, so that the answer can say so."""
    trade = vocabulary("lending")
    ended = "default_rate" in catalogue.measures
    for name, absent in catalogue.absent.items():
        kind = "segment" if catalogue.segment(name) else "measure"
        for phrase in (*absent.words, *trade[kind].get(name, ())):
            exact = phrase.startswith(("gnpa", "gross", "par", "portfolio at", "stage"))
            if ended and absent.offer in ("default_rate", "defaulted") and not exact:
                yield (
                    phrase,
                    Sense(kind, absent.offer, Named(name="default_rate"), note=_AS_DEFAULT),
                )
            elif ended and name == "slipped" and "npa" in phrase:
                yield phrase, Sense(kind, "defaulted", note=_AS_DEFAULT)
            else:
                yield phrase, Sense(kind, name, Named(name=name))
    for name, role in roles().items():
        if name in book.model.by_name or role.internal or role.reads in ("year", "helper"):
            continue
        absent_column = Sense("absent", name, role.label)
        sense = column_sense(column_for(name)) if name in RELEASED_NUMBERS else absent_column
        if name in _STANDS_IN and (other := book.model.column(_STANDS_IN[name])):
            sense = column_sense(other)._replace(note=other.label)
        if name == "monthly_inc" and book.model.has("annual_inc"):
            sense = Sense(
                "number_column", "annual_inc", Arithmetic(left="annual_inc", op="/", right=12)
            )
        for phrase in (*role.words, *trade["column"].get(name, ())):
            yield phrase, sense


def implied(book: ReadableBook) -> Entries:
    """Parts and paraphrases of headings and values. Each counts only if nothing else has it."""
    model = book.model
    suffixes = word_set("tables", "headings", "suffixes")
    prepositions = word_set("tables", "headings", "prepositions")
    units = word_set("tables", "headings", "units")
    headed = {word for it in model.columns for word in it.name.split("_") if model.noun == "row"}
    if model.noun == "row" and (amount := main_amount(model)):
        takings = column_sense(amount)._replace(note=amount.label, weak=True)
        yield from ((phrase, takings) for phrase in vocabulary("tables")["takings"]["words"])
    for column in model.columns:
        if column.internal or not column.heading:
            continue
        words = key_of_phrase(column.words[0] if column.words else column.heading).split()
        if not words:
            continue
        parts = [words[:-1]] if len(words) > 1 and words[-1] in suffixes else []
        parts += [words[1:]] if len(words) > 1 and words[0] in ("is", "has", "num", "total") else []
        # "The number of orders" is a count, and no Order Number.
        numbered = (
            words[-1:] in (["number"], ["no"], ["num"], ["count"]) and column.type != "number"
        )
        parts += (
            [[words[1], "of", words[0]], words[::-1]] if len(words) == 2 and not numbered else []
        )
        if model.noun == "row":
            runs = (words[a:b] for a in range(len(words)) for b in range(a + 1, len(words) + 1))
            closed = (run for run in runs if run[-1] not in prepositions)
            parts += [run for run in closed if run[0] not in suffixes or len(run) > 2]
            parts += [words[-1:]] if words[-1] not in ("id", "no", "flag") else []
        if len(words) > 1 and words[-1] in word_set("tables", "headings", "durations"):
            parts += [[*words[:-1], it] for it in ("time", "duration")]
            if model.noun == "row":
                parts += [["time", "to", words[0]], ["time"], ["length", "of", words[0]]]
        if model.noun == "row" and column.name.split("_")[-1] in units:
            parts += [column.name.split("_")[-1:]] * ("/" not in column.heading)  # "Qty (Ltr)"
        sense = column_sense(column)._replace(note=column.label)
        for part in [*parts, words]:
            for phrase in _paraphrases(" ".join(part)) if model.noun == "row" else [" ".join(part)]:
                yield phrase, sense._replace(weak=part != words and model.noun == "row")
        if column.type == "flag":
            yield f"{words[0].removesuffix('e')}ed", sense
            for phrase in (*_opposites(" ".join(words)), f"un{words[0]}"):
                yield phrase, Sense("unflagged", column.name, note=f"not {column.label}")
        for value in column.values if column.type == "category" else ():
            yield from _parts_of_value(column, value, headed)
        yield from _families(column)


def main_amount(model: SemanticModel) -> Column | None:
    """The one column that a table's "sales" or "revenue" can be."""
    signs, others = (word_set("tables", "takings", it) for it in ("headings", "others"))
    numbers = [(it, set(it.name.split("_"))) for it in model.columns if it.type == "number"]
    found = [it for it, words in numbers if words & signs and not words & others]
    return found[0] if len(found) == 1 else None


def _families(column: Column) -> Entries:
    """Values that open alike: "self employed" is professionals and non-professionals."""
    spelled = {str(value): value for value in column.values} | column.spellings
    families: dict[str, dict[Cell, None]] = defaultdict(dict)
    for spelling, value in spelled.items() if column.type == "category" else ():
        if len(words := key_of_phrase(spelling).split()) > 2:
            families[" ".join(words[:2])][value] = None
        if len(words) > 1 and column.role == "product":
            families[words[0]][value] = None
    for opening, values in families.items():
        if len(values) > 1:
            note = f"{column.label} {' or '.join(map(str, values))}"
            yield opening, Sense("value", column.name, tuple(values), note=note)


def _values(column: Column, book: ReadableBook) -> Entries:
    if column.type != "category" and column.name != "term":
        return
    values = column.values
    if not values and column.distinct <= _MOST_VALUES:
        values = tuple(book.values(column.name))
    for value in values:
        if isinstance(value, str) and not value.replace(".", "").isdigit():
            yield value, _value(column, value)
            if value.lower() == "complete":
                yield "completed", _value(column, value)
            short = value.lower().removesuffix("s").removesuffix(" loan")
            if len(value) > 4 and short != value.lower():
                yield short, _value(column, value)
    for spelling, value in column.spellings.items():
        if spelling != "Current" or not book.model.has("dpd"):
            yield spelling, _value(column, value)
    if column.name == "dpd_bucket" and "Current" not in getattr(
        book.model.column("status"), "values", ()
    ):
        usual_words = (
            "current",
            "regular",
            "current bucket",
            "clean",
            "fully regular",
            "up to date",
        )
        yield from ((it, _value(column, "0")) for it in usual_words)
    for bucket, phrases in vocabulary("lending")["buckets"].items():
        if column.name == "dpd_bucket":
            yield from ((phrase, _value(column, bucket, note=bucket)) for phrase in phrases)
    for name, codes in (
        vocabulary("lending")["classes"].items() if column.role == "asset_class" else ()
    ):
        coded = [it for it in values if str(it).lower().replace("-", "").startswith(tuple(codes))]
        if coded:
            yield name, Sense("value", column.name, tuple(coded))
    usual = vocabulary("values").get(column.role or "", {}) if book.model.noun == "loan" else {}
    for name, phrases in usual.items():
        held = [value for value in values if _same(value, column.spellings.get(name, name))]
        if book.model.has("dpd") and name in ("Current", "Late") and name not in values:
            continue
        if held or (column.name == "status" and not book.model.has("dpd")):
            sense = Sense("value", column.name, tuple(held or [name]))
            yield from ((phrase, sense) for phrase in phrases)


def _same(value: Cell, usual: Cell) -> bool:
    """The status "Late" is also "Late (31-120 days)"."""
    plain = str(value).partition(" (")[0].replace("_", " ").casefold()
    return plain == str(usual).replace("_", " ").casefold()


def _value(column: Column, value: Cell, note: str = "") -> Sense:
    return Sense("value", column.name, (value,), note=note)


def _parts_of_value(column: Column, value: Cell, headed: set[str]) -> Entries:
    key = key_of_phrase(str(value))
    words = key.split()
    sense = _value(column, value, note=f"{column.label} {value}")
    if len(key) > 1 or column.name in ("sex", "gender"):
        alike = sense._replace(weak=True)
        yield from ((phrase, alike) for phrase in _paraphrases(key) if len(phrase) > 1)
    # The trade has its own words for these, and "fully" or "credit" alone is none of them.
    worded = column.role == "status" or value in vocabulary("values").get(column.role or "", ())
    for word in words if len(words) > 1 and not worded else ():
        if word != words[0] and _names_people(word, str(value)):
            continue
        if word.isalpha() and (len(word) > 3 or (len(word) > 1 and word.upper() in str(value))):
            yield word, sense._replace(weak=word != words[0] or word in headed)
    if len(words) == 1 and key.endswith("al"):
        yield f"{key}ly", sense
    if len(words) == 2 and key.replace(" ", "").isalpha():
        yield f"{words[1]} {words[0]}", sense
    if len(words) == 3 and words[1] == "and":
        yield f"{words[0][0]} and {words[2][0]}", sense


def _names_people(word: str, value: str) -> bool:
    """The "runners" of a question are all of them, and not the club called Road Runners."""
    return word.endswith(("er", "or", "ist", "ant", "ent")) and f"{word}s" in value.lower().split()


@cache
def _alike() -> dict[str, list[str]]:
    lines = map(alternatives, vocabulary("tables")["alike"]["words"])
    return {phrase: line for line in lines for phrase in line}


def _paraphrases(phrase: str) -> list[str]:
    """The phrase, and the same with the whole or one word swapped for its like."""
    alike, words = _alike(), phrase.split()
    swapped = [
        " ".join([*words[:n], other, *words[n + 1 :]])
        for n, word in enumerate(words)
        for other in alike.get(word, ())
    ]
    return [phrase, *alike.get(phrase, ()), *swapped]


def _opposites(heading: str) -> list[str]:
    lines = (line.split(":") for line in vocabulary("tables")["alike"]["opposites"])
    named = _alike().get(heading, [heading])
    return [word for flag, rest in lines if flag.strip() in named for word in alternatives(rest)]


def title_words(book: ReadableBook) -> list[str]:
    return key_of_phrase(Path(book.title.rpartition("(")[2]).stem.replace("_", " ")).split()


def row_nouns(book: ReadableBook) -> Entries:
    """A table's rows are what its title, its own id or its headings show them to be."""
    if book.model.noun == "loan":
        for name, phrases in vocabulary("lending")["rows"].items():
            yield from ((phrase, Sense("rows", name)) for phrase in phrases)
        return
    tables, model = vocabulary("tables"), book.model
    title = title_words(book)
    headings = [key_of_phrase(it.words[0] if it.words else it.name) for it in model.columns]
    own_ids = [
        heading.split()[0]
        for column, heading in zip(model.columns, headings, strict=True)
        if heading and column.type == "id" and column.distinct == model.rows
    ]

    def evidence(kind: str) -> int:
        nouns = word_set("tables", "nouns", kind)
        signs = word_set("tables", "signs", kind) if kind in tables["signs"] else ()
        named = sum(word in nouns for word in (*title, *own_ids))
        return 3 * named + sum(heading in signs for heading in headings)

    scores = {kind: evidence(kind) for kind in tables["nouns"]}
    best = max(scores.values())
    for kind in (kind for kind, score in scores.items() if score == best):
        sense = Sense("rows", "row", note="" if best else "a row of the table")
        yield from ((phrase, sense) for phrase in tables["nouns"][kind])
    yield "ones", Sense("rows", "one")
    yield from ((noun, Sense("rows", "row")) for noun in own_ids if len(noun) > 3)
    # "Penguins" are a file's rows, where "production" is what it measures.
    plurals = (it for it in title if f"{it}s" in book.title.lower() and it not in ("sale", "mark"))
    yield from ((noun, Sense("rows", "row", weak=True)) for noun in plurals if len(noun) > 3)


def idle_verbs() -> Entries:
    for name, phrases in vocabulary("tables")["filler"].items():
        yield from ((phrase, Sense("filler", name)) for phrase in phrases)
