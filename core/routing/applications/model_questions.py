"""A question about the credit model. What is left of it, the book's reader reads as a segment."""

import re
from typing import cast

from core.credit.model.barred import protected_trait
from core.loans.language.lexicon import BookLexicon
from core.loans.language.reader import read
from core.query import CohortQuery, ModelQuery
from core.query.credit import CutOffAim, ModelView
from core.query.expressions import ByPeriod, Grouping
from core.routing.applications.asking import cues
from core.routing.applications.own_words import own_words
from core.routing.message import Cue, ParsedMessage
from core.routing.phrases import vocabulary
from core.routing.tokens import tokenise

_TAKES_A_FIELD = ("cut_off", "swap_set", "performance", "stability", "information", "scorecard")
_TAKES_A_CONDITION = ("cut_off", "swap_set", "performance", "calibration", "stability")
_TAKES_A_GROUPING = ("performance", "calibration", "stability")
_ON_THE_CARD = ("performance", "calibration")
_BEFORE_A_SEGMENT = ("by", "per", "across", "each", "in", "within", "among")
_LINKS = ("and", "vs", "versus", "v", "against", "between", "for", "to", "at", "in", "by", "from")
_BOUNDS = (
    "under",
    "below",
    "within",
    "less",
    "than",
    "at",
    "to",
    "most",
    "above",
    "over",
    "max",
    "up",
)
_SIGNS = ("%", "percent", "pct", "+", "<", ">", "=")
_AIM_REACH = 6
_TWO_ENDS = re.compile(r"(?i)\b(?:between|from) (.+?) (?:and|to) ")
_EVERYDAY = ("score", "rate", "loan", "month")
"""Names of fields that, alone, are likelier to mean something else."""


class ModelQuestion:
    def __init__(
        self, message: ParsedMessage, book: BookLexicon, last: ModelQuery | None = None
    ) -> None:
        self._message, self._book, self._last = message, book, last
        self._tokens = tokenise(message.text)  # as typed: a respelling makes "decile" "decline"
        self._cues = list(cues("view", self._tokens))
        self.needs_an_aim = not self._cues
        self._cues = self._cues or list(cues("view_with_an_aim", self._tokens))
        self._field_stop = 0
        named = {cue.name for cue in self._cues}
        views = (it for it in vocabulary("credit_questions")["view"] if it in named)
        self.view = cast(ModelView | None, next(views, None))
        """The one that the message itself names."""
        self.says_something = False
        self._used: set[int] = set()

    def query(self) -> ModelQuery:
        last = self._last or ModelQuery()
        view = self.view or ("performance" if last.view == "card" else last.view)
        talk = list(cues("model_talk", self._tokens))
        self._use(*self._cues)
        field = self._field(view) or last.field if view in _TAKES_A_FIELD else None
        aim = self._aim(field, last.aim) or last.aim if view in ("cut_off", "swap_set") else None
        self._use(*talk)
        if view == "fairness":
            self._used |= {n for n, it in enumerate(self._tokens) if _is_a_trait(it.text)}
        if view == "information":  # the table is in order, so it answers "top 5" too
            self._used |= {n + 1 for n, it in enumerate(self._tokens) if it.text == "top"}
        rest, unread = self._segment(view)
        group_by: tuple[Grouping, ...] = rest.group_by or last.group_by
        if view in _ON_THE_CARD and not rest.group_by:
            group_by = self._implied_grouping({cue.name for cue in talk}) or group_by
        if (rest.where and view not in _TAKES_A_CONDITION) or len(group_by) > 1:
            unread = unread or (self._rest(),)
        if (group_by and view not in _TAKES_A_GROUPING) or (
            group_by and field and view != "stability"
        ):
            unread = unread or (self._rest(),)
        if view == "swap_set" and aim and aim.approval_rate is None:
            unread = unread or (self._message.text[:80],)  # it is drawn at an approval rate
        self.says_something = bool(self._used - _covered(talk) or rest.where or rest.group_by)
        query = ModelQuery(
            view=view, field=field, aim=aim, where=rest.where or last.where, group_by=group_by
        )
        if query == ModelQuery(view=view) and not unread:
            return self._plain(view)
        return query.but(unsupported=unread, remarks=rest.remarks)

    def _plain(self, view: ModelView) -> ModelQuery:
        """With nothing to narrow it, the card or the drift report is the fuller answer."""
        words = self._message.words
        if view == "stability" and {"score", "period", "periods"}.isdisjoint(words):
            return ModelQuery(view="drift")
        general = view == "performance" and {"gini", "ks", "k", "kolmogorov"}.isdisjoint(words)
        return ModelQuery(view="card" if general else view)

    def _implied_grouping(self, talk: set[str]) -> tuple[Grouping, ...]:
        if "over_time" in talk:
            return (ByPeriod(grain="quarter"),)
        model = self._message.lexicon.model
        usual = (it for it in ("product", "grade", "purpose", "term") if model and model.has(it))
        return tuple(usual)[:1] if "segments" in talk else ()

    def _field(self, view: ModelView) -> str | None:
        """A field that is named for its own sake: not after "by", nor with a value of its own."""
        own, tokens = own_words(self._message.lexicon), self._tokens
        for first in range(len(tokens)):
            named = [(stop, it.name) for stop, it in own.names.at(tokens, first)]
            if not named or first in self._used:
                continue
            stop, name = named[-1]
            before, after = (
                tokens[n].text if 0 <= n < len(tokens) else "" for n in (first - 1, stop)
            )
            if tokens[first].singular in _EVERYDAY and stop == first + 1:
                continue
            numbered = any(it.kind == "number" for it in tokens[stop : stop + 2])
            valued = own.value_at(name, tokens, stop) and after not in _LINKS
            limited = before == "for" and (
                view == "performance" or (numbered and view != "stability")
            )
            if before in _BEFORE_A_SEGMENT or after in ("wise", "band") or limited:
                continue
            self._used |= set() if valued else set(range(first, stop))
            self._field_stop = stop
            if not valued or view == "swap_set":
                return name
        return None

    def _aim(self, field: str | None, last: CutOffAim | None) -> CutOffAim | None:
        tokens, aims = self._tokens, list(cues("aim", self._tokens))
        self._use(*aims)
        for at, token in enumerate(tokens):
            if token.kind != "number" or at in self._used:
                continue
            following = tokens[at + 1].text if at + 1 < len(tokens) else ""
            if [it.text for it in tokens[max(at - 2, 0) : at]] == ["approve", "at"]:
                continue  # an interest rate
            number, in_percent = float(token.text), following in _SIGNS[:3]
            by = _aim_at(aims, at, in_percent) or (last.by if last else None)
            # In "approve only FOIR below 50%" the figure is the field's.
            nearest = max((it.stop for it in aims if it.stop <= at), default=0)
            by = (
                "level"
                if nearest < self._field_stop <= at and not _follows(aims, at + 1 + in_percent)
                else by
            )
            if field and by in (None, "level") and following not in ("month", "months"):
                aim = CutOffAim(by="level", value=number)
            elif by and by != "gain" and (0 < number <= 100 if in_percent else 0 < number < 1):
                share = number / 100 if in_percent else number
                aim = CutOffAim.model_validate({"by": by, "value": round(share, 8)})
            else:
                continue
            near = range(max(at - 3, 0), min(at + 4, len(tokens)))
            self._used |= {at, *(n for n in near if tokens[n].text in (*_BOUNDS, *_SIGNS, "or"))}
            return aim
        return CutOffAim(by="gain") if any(cue.name == "gain" for cue in aims) else None

    def _segment(self, view: ModelView) -> tuple[CohortQuery, tuple[str, ...]]:
        if not (rest := self._rest()):
            return CohortQuery(), ()
        if view == "stability":  # two periods, and not the stretch from one to the other
            rest = _TWO_ENDS.sub(r"\1 vs ", rest)
        query = read(f"loan count {rest}", self._book).query
        plain = CohortQuery(where=query.where, group_by=query.group_by, remarks=query.remarks)
        extra = len(query.measures) > 1 or query.having or query.limit or query.listing
        return plain, query.unsupported or ((rest,) if extra else ())

    def _rest(self) -> str:
        """The words that are not about the model, without any link that now joins nothing."""
        tokens, text = self._tokens, self._message.text
        # "A" is a grade after "grade", and "to" may join two of them.
        graded = {n for n, it in enumerate(tokens) if n and tokens[n - 1].singular == "grade"}
        kept = [it for n, it in enumerate(tokens) if n not in self._used - graded]
        while kept and (kept[-1].text in _LINKS or kept[-1].text in ",?.!:"):
            kept.pop()
        while kept and (kept[0].text in ("and", "vs", "against", "to") or kept[0].kind == "mark"):
            del kept[0]
        shown = {place for it in kept for place in range(it.start, it.end)}
        shown |= {it.end for it in kept if text[it.end : it.end + 1] == "-"}
        return " ".join("".join(c if n in shown else " " for n, c in enumerate(text)).split())

    def _use(self, *found: Cue) -> None:
        self._used |= _covered(list(found))


def _covered(found: list[Cue]) -> set[int]:
    return {n for cue in found for n in range(cue.first, cue.stop)}


def _follows(aims: list[Cue], at: int) -> str | None:
    return next((it.name for it in aims if it.first == at and it.name != "gain"), None)


def _aim_at(aims: list[Cue], at: int, in_percent: bool) -> str | None:
    """By the words just after the number, as in "10% bad rate", or else the nearest before it."""
    after = _follows(aims, at + 1 + in_percent)
    before = [it for it in aims if at - _AIM_REACH <= it.stop <= at]
    nearest = max(before, key=lambda it: (it.stop, -it.first), default=None)
    # In "approve the best 70% default rate?" the default rate is what is asked.
    if after and not (nearest and nearest.stop == at and nearest.name != "level"):
        return after
    return nearest.name if nearest else None


def _is_a_trait(word: str) -> bool:
    return word in ("age", "older", "younger", "men", "status", "group", "groups") or bool(
        protected_trait(word)
    )
