"""Chooses among a phrase's senses by the phrases beside it."""

from core.loans.language.lexicon import BookLexicon
from core.loans.language.spans import Sense, Span, at

COLUMNS = ("column", "number_column", "flag", "date")
_GROUPERS = ("by", "which", "top", "sort", "all")
_JOINERS = ("and", "or", "to", "vs", "comma", "slash", "dash", "than")
_AROUND_A_NUMBER = ("number", "numeral", "bound", "onward", "between")
_EVERYDAY_CAPITALS = ("A", "I", "OK", "HI", "OR", "ID")


class Neighbourhood:
    """One span among its neighbours. Those on its left are already settled."""

    def __init__(self, spans: list[Span], index: int, text: str, lexicon: BookLexicon) -> None:
        self.spans, self.index, self.lexicon = spans, index, lexicon
        self.span = span = spans[index]
        self.typed = text[span.start : span.end]
        self.shouting = text.isupper() and len(text) > 8
        self.previous, self.following = at(spans, index - 1), at(spans, index + 1)
        self.left, self.right = self._near(-1), self._near(1)

    def _near(self, step: int, *skipping: str) -> Span:
        index = self.index + step
        while (found := at(self.spans, index)).kind in ("filler", *skipping):
            index += step
        return found

    def sense(self) -> Sense:
        senses = self.span.senses
        values = [sense for sense in senses if sense.kind == "value"]
        others = [sense for sense in senses if sense.kind != "value"]
        named = (it for it in others if it.kind in COLUMNS and self.previous.kind == "value")
        if own := next((it for it in named if it.name == self.previous.name), None):
            return own  # "Ujjain branch", though Branch is a channel too
        if pinned := [sense for sense in values if self._is_pinned(sense, bool(others))]:
            return self._one_value(pinned)
        if values and (not others or self._prefers_value(values[0], others[0])):
            return self._one_value(values)
        fitting = (sense for sense in others[:-1] if self._fits(sense))
        return next(fitting, others[-1])

    def _is_pinned(self, value: Sense, contested: bool) -> bool:
        """By its column's name beside it, or by another of that column's values in a list."""

        def names(span: Span) -> bool:
            return any(it.kind in COLUMNS and it.name == value.name for it in span.senses)

        def holds(span: Span) -> bool:
            if span.start < self.span.start:
                return (span.kind, span.name) == ("value", value.name)
            own = (it for it in span.senses if (it.kind, it.name) == ("value", value.name))
            return any(not it.weak or len(span.senses) == 1 for it in own)

        previous, following = self.previous, self.following
        sets = previous.text in ("=", ":", "is") and names(self.left)
        if value.weak and contested:
            word_follows = following.kind in ("rows", *_JOINERS, "stop", "edge", "by", "onward")
            word_follows |= len(self.typed) == 1 or self.typed.isupper()
            if (names(previous) or sets) and word_follows:
                return True
            if names(following) and self.span.text != "a":
                return not holds(at(self.spans, self.index + 2)) and word_follows | (
                    len(self.typed) > 3
                )
            listed = following.kind in _JOINERS and holds(at(self.spans, self.index + 2))
            listed |= (
                previous.kind in _JOINERS and holds(self._near(-1, *_JOINERS)) and word_follows
            )
            return listed and self.span.text not in ("in", "or", "and")
        if names(previous) or sets or names(following):
            return True
        return any(
            self._near(step, "rows").kind in _JOINERS and holds(self._near(step, "rows", *_JOINERS))
            for step in (-1, 1)
        ) and not (contested and self.right.kind in ("rate", "share"))

    def _prefers_value(self, value: Sense, other: Sense) -> bool:
        if other.kind in COLUMNS:  # "DSA" is a channel, and a column too
            if self.following.kind in ("rows", "made") or self.left.name == "no":
                return self.left.name != "no"
            if other.name == "branch" and self.previous.text not in ("via", "through", "from"):
                return "vs" in (self.left.kind, self.right.kind)
            return self.left.kind not in (
                *_GROUPERS,
                "count",
                "number",
            ) and self.right.kind not in ("wise", "top")
        if other.kind == "segment":
            if other.name == "finished":
                return True
            statuses = value.name == "status" and other.name in ("defaulted", "repaid")
            return statuses and self.span.text.endswith(("ed off", "en off", "paid"))
        if other.kind == "occasion" and self.previous.name == "article":  # "the MD"
            return self.following.kind in ("rows", "book", "measure", *COLUMNS)
        if other.kind == "measure":
            return other.name not in self.lexicon.catalogue.measures or self.right.text == "asset"
        if other.kind == "rows":
            return self.previous.name in ("in", "for") or self.typed[0].isupper()
        if not value.weak:
            return True
        if (
            self.typed.isupper()
            and not self.shouting
            and len(self.typed) <= 3
            and other.kind != "month"
        ):
            return self._capitals_count()
        if other.kind == "month":
            return self.following.kind != "number" and self.typed.isupper() and not self.shouting
        if other.kind in ("vague", "band", "vs"):
            return self.right.kind == "rows"
        if other.kind == "when":
            return self.following.kind not in (
                "grain",
                "number",
                "numeral",
                "period",
                "measure",
                "segment",
                "book",
                "stat",
                "count",
                *COLUMNS,
            )
        if len(self.typed) > 4 and other.name == "hindi" and self.index > 0:
            return True
        ends = self.following.kind in ("edge", "stop", "by", "vs")
        placed = self.previous.text == "in" and ends and len(self.typed) == 2
        return placed or (
            self.typed.istitle()
            and len(self.typed) > 3
            and self.index > 0
            and self.previous.kind != "stop"
        )

    def _capitals_count(self) -> bool:
        if self.typed not in _EVERYDAY_CAPITALS:
            return True
        opens = self.previous.kind in ("edge", "stop")
        if self.typed == "A":
            return (
                not opens
                or self.following.kind in (*_JOINERS, "edge", "stop", "rows")
                or self.following.text == "grade"
            )
        if self.typed == "OR" and self.previous.kind == self.following.kind == "value":
            return (
                len(self.previous.text) == 2 and self.spans[-1].kind == "value" and self.index > 1
            )
        return (
            (not opens or len(self.spans) <= 2)
            and self.typed not in ("I",)
            and not (opens and self.typed in ("OK", "HI"))
        )

    def _one_value(self, values: list[Sense]) -> Sense:
        """A value that several columns hold is the one that the file or the trade singles out."""
        if len({sense.name for sense in values}) > 1:
            columns = self.lexicon.model.by_name
            values = [it for it in values if columns[it.name].heading] or values
            values = [it for it in values if columns[it.name].role] or values
            named = {it.name for span in self.spans for it in span.senses if it.kind in COLUMNS}
            values = [it for it in values if it.name in named] or values
        if len({sense.name for sense in values}) > 1:
            return Sense("ambiguous", value=tuple(values))
        return values[0]._replace(value=tuple(dict.fromkeys(v for it in values for v in it.value)))

    def _fits(self, sense: Sense) -> bool:
        """Whether a sense that outranks the others is called for here."""
        span, left, right = self.span, self.left, self.right
        rival = {it.kind for it in span.senses if it is not sense}
        numeric = left.kind in _AROUND_A_NUMBER or right.kind in _AROUND_A_NUMBER
        numeric &= not (right.kind == "number" and right.value.plain and right.value.value > 1900)
        if sense.kind == "measure":
            if "made" in rival:
                return False
            if "segment" in rival:
                return right.kind != "rows" and left.kind != "count" and span.text[-2:] != "ed"
            if "number_column" in rival and sense.note:
                return self.typed[-1] != "s" and not numeric and self.previous.name != "article"
            return True
        if sense.kind == "segment":
            if "number_column" in rival:
                noun = self.previous.text == "the" and right.kind not in ("rows", "book", "list")
                noun |= self.following.text in ("on", "of") and left.kind != "rows"
                return not (numeric or left.kind == "stat" or noun)
            if "filler" in rival:  # "live loans", and "who live in Pune"
                return self.following.name != "in" or self.previous.name == "is"
            if "step" in rival:
                return right.kind == "rows" or self.previous.name == "is"
            return not ("column" in rival and (left.kind in _GROUPERS or right.kind == "wise"))
        if sense.kind in COLUMNS:
            return self._is_the_column(sense, rival, numeric)
        if sense.kind == "month" and span.text == "may":
            placed = self.previous.name in ("in", "for", "of", "from", "on")
            verb = self.following.name in ("person", "is", "has", "request", "show")
            return placed or not (verb or self.previous.name == "person")
        if sense.kind == "money" and span.text == "value":
            of_a_number = (
                self.previous.kind in (*COLUMNS, "blank", "measure") or left.name == "distinct"
            )
            return not (
                of_a_number
                or (right.kind in COLUMNS and self.following.name == "of")
                or self.typed.endswith("s")
            )
        if sense.kind == "when" and "filler" in rival:
            return left.kind in ("month", "number", "part")
        if sense.kind == "count" and span.text == "n":
            return self.following.kind in ("by", "edge", "comma", "bound")
        if sense.kind == "bound" and "filler" in rival:
            return self.following.kind in ("number", "numeral")
        if (sense.kind == "onward" and "arithmetic" in rival) or (
            sense.kind == "arithmetic" and "onward" in rival
        ):
            return (self.previous.kind in ("number", "grain")) == (sense.kind == "onward")
        if sense.kind == "step":
            return sense.name != "running_total" or span.text != "running"
        return True

    def _is_the_column(self, sense: Sense, rival: set[str], numeric: bool) -> bool:
        left, right, previous = self.left, self.right, self.previous
        column = self.lexicon.column(sense.name)
        if "rows" in rival:  # "customers" are the rows, until they are counted or ranked
            ranked = left.kind in ("number", "numeral") and self._near(-1, left.kind).kind == "top"
            opener = (
                self._near(-1, "value", "segment", "flag") if previous.kind != "filler" else left
            )
            counted = opener.kind == "count" or left.name == "distinct" or right.kind == "count"
            one_each = column is not None and column.distinct == self.lexicon.model.rows
            governed = (
                left.kind in ("by", "which", "top")
                or right.kind == "wise"
                or right.name == "concentration"
            )
            owns = right.kind in (
                "bound",
                "number",
                "numeral",
                "multiple",
            ) and self.following.name in ("with", "has", "that")
            owns &= any(
                it.name == "loan"
                for it in self.spans[self.index + 3 : self.index + 7]
                if it.kind == "rows"
            )
            governed |= (
                owns
                or right.kind == "code"
                or (self.following.name == "outstanding" and left.kind == "top")
            )
            owns |= self.following.name in ("with", "has") and right.text == "exposure"
            if one_each and not self.lexicon.lends:
                return column is not None and column.type != "id" and (ranked or governed)
            return ranked or governed or owns or (counted and not one_each)
        if "made" in rival:
            return False
        if "when" in rival and sense.name == "as_of":
            return left.kind in ("by", "which") or right.kind == "wise"
        if "step" in rival or "periodic" in rival:
            return True
        if "rate" in rival:
            event = previous.kind in ("segment", "flag", "unflagged", "unknown") or (
                previous.kind,
                previous.name,
            ) == ("value", "status")
            of_event = self.following.name == "of" and right.kind in ("segment", "flag")
            return not (event or of_event or (previous.kind == "value" and not self.lexicon.lends))
        if "arithmetic" in rival and self.span.text == "time":
            return not (
                self.typed.lower() == "times" and right.kind in (*COLUMNS, *_AROUND_A_NUMBER)
            )
        if "band" in rival:
            return previous.kind not in COLUMNS
        if "month" in rival:  # "APR"
            dated = right.kind in ("number", "dash", "to") and self.following.name != "on"
            return (
                not (dated or previous.name in ("in", "from") or left.kind in ("to", "when"))
                or right.text[-1:] == "%"
                or left.kind == "stat"
            )
        if rival & {"stat", "count", "top", "share"}:
            return right.kind not in (*COLUMNS, "rows", "count") or not (
                self.following is right or self.following.name == "of"
            )
        if "grain" in rival:
            stored = column is not None and column.role != "year"
            return stored and previous.kind not in ("number", "numeral", "when")
        if "filler" in rival and column is not None and column.role:
            paired = left.kind in ("compare", "between", "vs", "to") or right.kind in (
                "vs",
                "between",
            )
            return left.kind in (*_GROUPERS, "stat") or right.kind == "wise" or numeric or paired
        return True
