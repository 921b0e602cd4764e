"""A question about judgments: which case or topic, and which parts."""

from functools import cached_property
from itertools import takewhile
from typing import Any

from core.query import CaseOutcomeQuery, CaseSearchQuery, Role, Route, SimilarCasesQuery
from core.routing.law.filters import read_filters
from core.routing.law.naming import FindCases, named_case
from core.routing.law.parts import part_asked
from core.routing.message import CASE_ID, ParsedMessage
from core.routing.phrases import words
from core.routing.sentence_roles import PARTS, read_roles

AnyCaseQuery = CaseSearchQuery | SimilarCasesQuery | CaseOutcomeQuery
_ASKING = ("case.", "cases.", "court.", "frame.asking", "thread.")
_ENOUGH_FACTS = 2
_RULING = {"Reasoning", "Decision"}


class CaseReading:
    def __init__(self, message: ParsedMessage, find_cases: FindCases) -> None:
        self._message = message
        self._find = find_cases
        self.filters = read_filters(message)
        self.part, self._part_words = part_asked(message.text)

    def query(self, route: Route, last: AnyCaseQuery | None = None) -> AnyCaseQuery:
        """With `last`, whatever the message leaves unsaid is as it was."""
        about: dict[str, Any] = self.case
        cites = self.asks_for_citations and (about or not self.topic)
        if cites or (self.is_a_list and not self._message.has("cases.similar")):
            route = "case_search"
        pointing = self._message.has("thread.pronoun")
        has_facts = route != "case_search" and len(self._content) >= _ENOUGH_FACTS + pointing
        if not about and has_facts:
            about = {"text": self._message.text}
        elif not about and last:
            one = last.case_id or last.case_name
            about = last.model_dump(include={"case_id", "case_name"} if one else {"text"})
        if len(named := dict.fromkeys(each.id for each in self._message.case_ids)) > 1:
            others = ", ".join(each for each in named if each != about["case_id"])[:200]
            remark = f"I take one case at a time, so this leaves out {others}."
            about = about | {"remarks": (remark,)}
        if route == "case_search":
            return self._search(about, last if isinstance(last, CaseSearchQuery) else None)
        kind = SimilarCasesQuery if route == "similar_cases" else CaseOutcomeQuery
        return kind(**about, limit=self.filters.limit)

    @property
    def is_a_list(self) -> bool:
        """It asks which cases a lender won or lost, which is no forecast."""
        past = "lender_result" in self.filters.fields and not self._message.has("cases.future")
        return past and self._message.has("cases.noun")

    @property
    def asks_for_citations(self) -> bool:
        """Of a case. "Cases citing section 138" is a filter."""
        return self.part in ("precedents", "citing") and "provision" not in self.filters.fields

    @cached_property
    def case(self) -> dict[str, str]:
        """The one case that is named, as a query's fields. Empty if none is."""
        return named_case(self._message, self._content, self._find, one=self.asks_for_citations)

    @cached_property
    def topic(self) -> str:
        content = [index for index in self._content if index in self._topic_range] or self._content
        return self._message.typed(content[0], content[-1] + 1) if content else ""

    def roles(self, last: AnyCaseQuery | None = None) -> tuple[Role, ...]:
        earlier = last.roles if isinstance(last, CaseSearchQuery) else ()
        outside = range(0) if self.case else self._topic_range
        roles = read_roles(self._message, outside=outside, last=earlier)
        if "lender_result" in self.filters.fields and not self.case:
            roles = tuple(role for role in roles if role != "Decision")
        said = set(self._message.words)
        # "Decisions on bail" are whole cases; "decisions in bail cases" are a part of each.
        whole = said & {"decisions", "verdicts", "rulings"} and not (self.case or last)
        if whole and said.isdisjoint(("cases", "matters", "judgments", "appeals", "final")):
            return tuple(role for role in roles if role != "Decision")
        return roles

    def _search(self, about: dict[str, Any], last: CaseSearchQuery | None) -> CaseSearchQuery:
        message, said = self._message, set(self._message.words)
        fields = dict(about)
        if about.get("case_id") or about.get("case_name"):
            fields |= {
                "text": self._sought_within(),
                "provision": self.filters.fields.get("provision"),
            }
        else:
            fields |= (
                last.model_dump(include={"court", "years", "provision", "lender_result"})
                if last
                else {}
            )
            if self.topic or "provision" in self.filters.fields:
                fields |= {"text": self.topic, "provision": None}
            fields |= self.filters.fields
        roles = self.roles(last)
        if last and roles and (said & {"too", "also", "add"} or "as well" in message.text):
            roles = tuple(dict.fromkeys((*last.roles, *roles)))
        whole = message.has("cases.brief") or said & {"everything", "all", "whole"}
        seeks = last and last.case_id and (fields.get("text") or fields.get("provision"))
        if last and not (roles or whole or seeks):
            roles = last.roles
        one_case = bool(about.get("case_id") or about.get("case_name"))
        if self.asks_for_citations and (one_case or not self.topic):
            return CaseSearchQuery.model_validate(about | {"part": self.part})
        if self.part == "holding" and one_case and set(self.roles(last)) <= _RULING:
            fields["part"] = "holding"
        elif self.part == "leading" and not one_case:
            fields["part"] = "leading"
        elif (
            last
            and one_case
            and not (self.roles(last) or whole or seeks)
            and last.part != "leading"
        ):
            fields["part"] = last.part
        return CaseSearchQuery(**fields, roles=roles, limit=self.filters.limit)

    def _sought_within(self) -> str:
        """In one case, only what follows "about" or "mention" is a topic. The rest is manners."""
        message, tokens = self._message, self._message.tokens
        by_name = self.case and not message.case_ids
        for opening in (n for n, token in enumerate(tokens) if token.text in words("sought")):
            rest = range(opening + 1, len(tokens))
            run = list(
                takewhile(lambda n: tokens[n].kind != "mark" and tokens[n].text != "in", rest)
            )
            sought = [index for index in run if index in self._content]
            # In "brief me on Kalamani" what follows is the case itself.
            if sought and not (by_name and sought == self._content):
                return message.typed(sought[0], sought[-1] + 1)
        return ""

    @cached_property
    def _content(self) -> list[int]:
        """The tokens that are neither manners, filters nor the words of asking about cases."""
        message = self._message
        idle = [
            (span.start, span.end)
            for span in message.spans
            if span.idle and span.name != "people" and span.text not in words("also_a_topic")
        ]
        if self.part != "holding" or not self._topic_range:
            idle += self._part_words
        frame = message.covered_by(*_ASKING) | message.within([*idle, *self.filters.stretches])
        frame |= message.covered_by("role.") - set(self._topic_range)
        frame |= message.covered_by("bench.") if message.has("court.High Court") else set()
        return [
            index
            for index, token in enumerate(message.tokens)
            if token.kind != "mark" and token.text != CASE_ID and index not in frame
        ]

    @cached_property
    def _topic_range(self) -> range:
        """From the "on" of "cases on" to the end of the sentence. No role is named in there."""
        message, tokens = self._message, self._message.tokens
        heads = [cue for cue in message.cues if cue.name in ("cases.noun", "role.arguing", *PARTS)]
        for first in sorted({n for cue in heads for n in (cue.stop - 1, cue.stop)}):
            opening = [token.text for token in tokens[first : first + 2]]
            if opening[1:] and (opening[0] in words("topic_opener") or opening == ["in", "which"]):
                ends = (n for n in range(first, len(tokens)) if tokens[n].text in ".?,;\n-—(")
                return range(first, next(ends, len(tokens)))
        return range(0)
