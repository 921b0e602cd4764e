"""Every phrase that the reader knows for one book, with all that it can mean."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache, cached_property, lru_cache

from core.loans.language import glossary
from core.loans.language.book import RELEASED_NUMBERS, ReadableBook, column_for, usual_book
from core.loans.language.spans import Sense
from core.loans.language.tokens import Token, key_of_phrase
from core.loans.language.vocabularies import vocabulary, word_set
from core.loans.model.measures import catalogue
from core.loans.model.semantic import Cell, Column

Senses = dict[str, tuple[Sense, ...]]
_INSIDE_A_PHRASE = frozenset(("-", "(", ")", "the", "their", "our"))
_TRADE_GRAMMAR = (
    *("made", "money", "ranked", "analysis", "beyond", "vintage", "shortfall", "side", "fresh"),
)


class BookLexicon:
    def __init__(self, book: ReadableBook) -> None:
        self.book, self.model = book, book.model
        self.lends = book.model.noun == "loan"
        self.catalogue = catalogue(book.model)
        common = _common(self.lends)
        self.senses = senses = dict(common)
        for key, own in _by_key(glossary.stated(book, self.catalogue)).items():
            known = common.get(key, ())
            doubtful = bool(known) or len(key) < 2
            own = tuple(it._replace(weak=doubtful and it.kind == "value") for it in own)
            coded = len(key) <= 3 and own[0].kind == "value"
            known = tuple(it for it in known if it.kind != "occasion" or coded)
            senses[key] = (*own, *known)
        headings = {word for it in book.model.columns for word in it.name.split("_")[:1]}
        for key in [key for key, held in senses.items() if held[0][:2] == ("beyond", "accounts")]:
            if key.split()[0] in headings - {"collection"}:
                del senses[key]  # with a Bounce column, the book does have a bounce rate
        if self.lends:
            for key, absent in _by_key(glossary.lacking(book, self.catalogue)).items():
                named = tuple(it for it in absent if it.kind in ("measure", "segment"))
                senses[key] = (*senses[key], *named) if key in senses else absent
        for key, guessed in _by_key(glossary.implied(book)).items():
            known = senses.get(key, ())
            if not self.lends and self._opens_with_another_column(key, guessed):
                continue
            if not self.lends and all(_yields_to_a_heading(key, it, guessed) for it in known):
                senses[key] = (*_one_of(key, guessed), *known)
            elif not known or (guessed[0].kind == "value" and known[0].kind == "absent"):
                senses[key] = _one_of(key, guessed)
        if not self.lends:
            self._add_words_for_rows()
        for key in [key for key in senses if 0 < key.count(" ") < 5]:
            if len(run_together := key.replace(" ", "")) > 5 and senses[key][0].kind != "filler":
                senses.setdefault(run_together, senses[key])
        self._openings: set[str] = set()
        shorter: Iterable[str] = senses
        while shorter := {key.rpartition(" ")[0] for key in shorter if " " in key}:
            self._openings |= shorter

    def _opens_with_another_column(self, key: str, guessed: tuple[Sense, ...]) -> bool:
        """With an Item column, "item sold" is no name for the quantity."""
        own = self.senses.get(key.partition(" ")[0], ()) if " " in key else ()
        return guessed[0].kind == "number_column" and any(
            it.kind == "column" and not it.note and it.name not in guessed[0].name for it in own
        )

    def _add_words_for_rows(self) -> None:
        """They yield to a heading: in a table with a Sales column, a "sale" is no row."""
        for key, nouns in _by_key(glossary.row_nouns(self.book)).items():
            held = self.senses.get(key, ())
            whole = [it for it in held if it.kind == "value" and not it.note]
            numbers = [
                it
                for it in held
                if it.kind in ("number_column", "flag")
                and (not it.note or nouns[0].note or nouns[0].weak)
            ]
            names = [
                it for it in held if it.kind == "column" and (not it.note or self._repeats(it))
            ]
            if not numbers and not any(it.kind in ("filler", "book") for it in held):
                self.senses[key] = (*whole, *names, nouns[-1]._replace(weak=False))
        for key, idle in _by_key(glossary.idle_verbs()).items():
            held = self.senses.get(key, ())
            if not held or held[0].kind in ("ambiguous", "occasion"):
                self.senses[key] = idle

    def _repeats(self, sense: Sense) -> bool:
        """With several lines to an Order ID, the orders are fewer than the rows."""
        column = self.model.by_name.get(sense.name)
        ids = sense.name.endswith(("_id", "_no", "_number"))
        return ids and column is not None and column.distinct < self.model.rows

    def phrase_at(self, tokens: Sequence[Token], first: int) -> tuple[int, str]:
        """Where the phrase that starts at a token stops, and its key. Else (first, "").

        It is the longest, unless that strands a word: "total principal" + "received".
        """
        found = self._phrases_at(tokens, first)
        stop = found[-1][0] if found else first
        stranded = stop < len(tokens) and tokens[stop].is_word
        stranded = stranded and not self._phrases_at(tokens, stop)
        if len(found) > 1 and (stranded or self.senses[found[-1][1]][0].kind == "absent"):
            for shorter in reversed(found[:-1]):
                if any(end > stop for end, _ in self._phrases_at(tokens, shorter[0])):
                    return shorter
        return found[-1] if found else (first, "")

    def _phrases_at(self, tokens: Sequence[Token], first: int) -> list[tuple[int, str]]:
        found, phrase = [], ""
        for index in range(first, len(tokens)):
            key = tokens[index].key
            longer = f"{phrase} {key}" if phrase else key
            if phrase == "a" and tokens[index].amount and tokens[index].start > tokens[first].end:
                break  # "a 5 year loan" is no grade A5
            if longer in self.senses:
                found.append((index + 1, longer))
            if longer in self._openings:
                phrase = longer
            elif not phrase or key not in _INSIDE_A_PHRASE:
                break
        return found

    def column(self, name: str) -> Column | None:
        found = self.model.by_name.get(name)
        return column_for(name) if not found and name in RELEASED_NUMBERS else found

    def values_of(self, field: str) -> tuple[Cell, ...]:
        held = self.model.by_name.get(field) or self.model.dimension(field)
        return held.values if held else ()

    def label_of(self, field: str) -> str:
        held = self.column(field) or self.model.dimension(field)
        return held.label if held else field

    def id_spelled(self, column: str, typed: str) -> Cell | None:
        """The id as the book holds it, whatever its letter case."""
        wanted = typed.casefold()
        return next((it for it in self.book.values(column) if str(it).casefold() == wanted), None)

    def is_a_balance(self, field: str) -> bool:
        """Whether a field tells of a running loan's state, as its days past due do."""
        column = self.model.by_name.get(field)
        of_segment = field in ("is npa", "is sma", "is live", "is delinquent", "is performing")
        return of_segment or (
            column is not None
            and column.kind == "balance"
            and field not in self.catalogue.life_to_date
        )

    @cached_property
    def is_live(self) -> bool:
        """Whether it is a book of running loans, whose size is what is outstanding."""
        model = self.model
        running = model.has("dpd") or model.has("asset_class") or bool(model.snapshots)
        return model.has("outstanding") and (running or not model.outcomes.finished)

    @cached_property
    def date_column(self) -> Column | None:
        """The date that a period means when none is named."""
        dates = [it for it in self.model.columns if it.type == "date" and not it.internal]
        return self.model.by_name.get("issue_d") or (dates[0] if dates and not self.lends else None)

    @cached_property
    def year_column(self) -> Column | None:
        """A column of years, in a table that has no dates."""
        found = (
            column
            for column in self.model.columns
            if any(word in column.name for word in ("year", "season"))
            and all(isinstance(it, int | float) and it > 1800 for it in column.values)
            and (column.values or (column.low or 0) > 1800)
        )
        return None if self.date_column else next(found, None)

    @cached_property
    def today(self) -> date | None:
        """What "last month" counts from."""
        model, dated = self.model, self.date_column
        return model.snapshots[-1] if model.snapshots else (dated and dated.last) or model.latest

    @cached_property
    def person_column(self) -> Column | None:
        """Whom "who" asks for, in a table whose rows are not people themselves."""
        signs = word_set("tables", "headings", "people")
        columns = (it for it in self.model.columns if it.type in ("category", "id"))
        found = [it for it in columns if not signs.isdisjoint(it.name.split("_"))]
        return found[0] if len(found) == 1 else None

    @cached_property
    def lists_people(self) -> bool:
        nouns = (self.senses.get(it, ()) for it in ("people", "player"))
        return self.lends or any(it.kind == "rows" and not it.note for each in nouns for it in each)

    def spelled(self, sense: Sense) -> str:
        """Words that mean only this."""
        if sense.kind == "measure":
            defined = self.catalogue.measure(sense.name)
            return defined.label if defined else sense.name
        label = self.label_of(sense.name)
        return f"{label} {sense.value[0]}" if sense.kind == "value" else label

    @cached_property
    def meanings(self) -> dict[str, str]:
        """Each phrase for a column, a value or a measure, with the plain words for that."""
        own = ("measure", "column", "number_column", "flag", "date", "value")
        held = {*self.model.by_name, *self.catalogue.measures}
        return {
            key: self.spelled(sense)
            for key, (sense, *_) in self.senses.items()
            if sense.kind in own and sense.name in held
        }


@lru_cache(maxsize=4)
def lexicon_of(book: ReadableBook | None) -> BookLexicon:
    return BookLexicon(book or usual_book())


def _by_key(entries: glossary.Entries) -> Senses:
    found: dict[str, dict[tuple[str, str, object], Sense]] = defaultdict(dict)
    for phrase, sense in entries:
        if key := key_of_phrase(phrase):
            held = found[key].setdefault(sense[:3], sense)
            found[key][sense[:3]] = sense if held.weak and not sense.weak else held
    return {key: tuple(senses.values()) for key, senses in found.items()}


def _yields_to_a_heading(key: str, sense: Sense, guessed: tuple[Sense, ...]) -> bool:
    """In a table with an Order Value or a Home Team, "value" and "team" are no idle words."""
    if sense.kind == "filler" and sense.name != "pays":
        headings = [it.name.split("_") for it in guessed if it.kind != "value"]
        named = any(key == it[-1] or (key in it and sense.name == "manners") for it in headings)
        return named and key not in word_set("tables", "headings", "idle")
    if sense.kind == "arithmetic":
        return key == "time"
    return sense.kind in ("band", "vague", "rate", "occasion", "beyond", "quality", "filler")


def _one_of(key: str, guessed: tuple[Sense, ...]) -> tuple[Sense, ...]:
    """A part of several headings names none of them, and yields to a whole heading's like."""
    family = [it for it in guessed if it.kind == "value" and len(it.value) > 1]
    if len(family) == 1 and {it.name for it in guessed if not it.weak} == {family[0].name}:
        return (family[0],)  # "gold" is both of the gold schemes
    firm = tuple(it for it in guessed if not it.weak)
    guessed = firm or tuple(it for it in guessed if it.kind != "value") or guessed
    # "Distance" is a word of One-way Distance, and only like the "commute" of another heading.
    literal = tuple(it for it in guessed if key in key_of_phrase(it.name.replace("_", " ")).split())
    if len(literal) == 1 and all(it.weak and it.kind != "value" for it in guessed):
        guessed = literal
    if len(guessed) > 1:
        return (Sense("ambiguous", value=guessed),)
    return (guessed[0]._replace(weak=False),)


@cache
def _common(lends: bool) -> Senses:
    tables = dict(vocabulary("grammar"))
    file, kinds = ("lending", _TRADE_GRAMMAR) if lends else ("tables", ("beyond", "quality"))
    tables |= {kind: tables.get(kind, {}) | vocabulary(file)[kind] for kind in kinds}
    return _by_key(
        (phrase, Sense(kind, name))
        for kind, entries in (tables | vocabulary("filler")).items()
        for name, phrases in entries.items()
        for phrase in phrases
    )
