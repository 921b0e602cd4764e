"""A question about judgments: which case or topic, which parts, and any court, year or provision."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

from core.citations import find_citations
from core.query import CaseOutcomeQuery, CaseSearchQuery, Route, SimilarCasesQuery
from core.routing.law.roles import read_roles
from core.routing.message import Message

FindCases = Callable[[str], list[str]]
AnyCaseQuery = CaseSearchQuery | SimilarCasesQuery | CaseOutcomeQuery

_CODE = re.compile(r"(?<![\w./-])(?=[\w.-]*[^\W\d_])(?=[\w.-]*[\d_-])[^\W_][\w.-]{1,80}(?<![.-])")
_ORDINARY = re.compile(
    r"(?i)(?:\d+(?:st|nd|rd|th|k|l|cr|[a-d])|s(?:ec)?\.?\d+\w?|(?:non|co|ex|re|pre|post|sub|anti|cross|time|top)-\w+)$"
)
_VERSUS = frozenset(("v", "vs", "versus"))
_INTRODUCES_A_TOPIC = frozenset(
    "on about regarding where involving concerning wherein re dealing relating under that which".split()
)
_LIMIT = re.compile(
    r"(?i)\b(?:top|first|best|only|just|me|find|show|list|get)\s(?:the\s)?(\d{1,2}|three|five|ten)\b(?!\s?(?:year|day|month))|\b(\d{1,2}|three|five|ten)\s(?:most|closest|nearest|similar|best|cases|judg|precedents)"
)
_WORDED = {"three": 3, "five": 5, "ten": 10}
_FRAME = (
    "case.",
    "frame.asking",
    "cases.noun",
    "cases.court",
    "cases.one",
    "cases.brief",
    "court.",
)
_ENOUGH_FACTS = 3


class CaseReading:
    def __init__(self, message: Message, find_cases: FindCases) -> None:
        self._message = message
        self._find = find_cases

    def query(self, route: Route, last: AnyCaseQuery | None = None) -> AnyCaseQuery:
        """With `last`, whatever the message leaves unsaid is as it was."""
        message = self._message
        about = self.case
        if not about and last and not self._brings_facts(route):
            about = {"case_id": last.case_id, "case_name": last.case_name}
            about["text"] = "" if last.case_id and route != "case_search" else last.text
        if route == "case_search":
            return self._search(about, last if isinstance(last, CaseSearchQuery) else None)
        if not about:
            about = {"text": message.text if self._brings_facts(route) else ""}
        kind = SimilarCasesQuery if route == "similar_cases" else CaseOutcomeQuery
        return kind(**about, limit=self.limit)

    @cached_property
    def case(self) -> dict[str, Any]:
        """The one case that is named, as a query's fields. Empty if none is."""
        message = self._message
        if message.case_ids:
            typed = message.case_ids[-1 if "instead" not in message.words else 0].id
            stored = [each for each in self._find(typed) if _bare(each) == _bare(typed)]
            return {"case_id": stored[0] if len(stored) == 1 else typed}
        codes = [code for code in _CODE.findall(message.text) if not _ORDINARY.match(code)][:4]
        for code in codes:
            stem = re.sub(r"(?i)\.(?:pdf|txt|docx|json)$", "", code)
            if stored := [each for each in self._find(stem) if _bare(each) == _bare(stem)]:
                return {"case_id": stored[0]}
        if name := self._name():
            found = self._find(name)
            if len(found) == 1:
                return {"case_id": found[0]}
            if found or _VERSUS & set(name.lower().replace(".", "").split()):
                return {"case_name": name}
        alone = (
            len(self._content) <= 2
            and len(codes) == 1
            and re.fullmatch(r"[A-Za-z]+[_-]?\d\w*", codes[0])
        )
        return {"case_id": codes[0]} if alone else {}

    @cached_property
    def topic(self) -> str:
        inside = [
            index
            for index in self._content
            if index not in self._cited and index not in self._dated
        ]
        if opened := [index for index in inside if index in self._topic_range]:
            inside = opened
        return self._message.typed(inside[0], inside[-1] + 1) if inside else ""

    @cached_property
    def limit(self) -> int | None:
        found = _LIMIT.search(self._message.text[:200])
        number = (found[1] or found[2]).lower() if found else "0"
        return (_WORDED.get(number) or int(number)) or None

    @cached_property
    def filters(self) -> dict[str, Any]:
        message, found = self._message, dict[str, Any]()
        for cue in message.cues:
            if cue.name.startswith("court."):
                places = [
                    c
                    for c in message.cues
                    if c.name == "bench.place" and cue.first in (c.stop, c.first - 3)
                ]
                place = [message.typed(c.first, c.stop).title() for c in places[-1:]]
                found["court"] = " ".join([*place, cue.name.removeprefix("court.")])
        if years := [year for first, years in self._years for year in years]:
            found["years"] = tuple(dict.fromkeys(years))
        if cited := find_citations(message.text):
            found["provision"] = (cited[0].act, cited[0].section)
        return found

    def roles(self, last: CaseSearchQuery | None = None) -> tuple[Any, ...]:
        message = self._message
        roles = read_roles(
            message,
            outside=range(0) if self.case else self._topic_range,
            last=last.roles if last else (),
        )
        as_a_noun = not self.case and not last and {"decisions", "verdicts"} & set(message.words)
        other_nouns = {"cases", "matters", "judgments", "appeals", "final"} & set(message.words)
        return tuple(role for role in roles if role != "Decision" or not as_a_noun or other_nouns)

    def _search(self, about: dict[str, Any], last: CaseSearchQuery | None) -> CaseSearchQuery:
        words = self._message.words
        roles = self.roles(last)
        if (
            last
            and roles
            and ({"too", "also", "add"} & set(words) or "as well" in self._message.text)
        ):
            roles = tuple(dict.fromkeys((*last.roles, *roles)))
        whole = self._message.has("cases.brief") or {"everything", "all", "whole"} & set(words)
        fields = (
            last.model_dump(include={"court", "years", "provision"})
            if last and not self.case
            else {}
        )
        fields |= about | self.filters
        named = fields.get("case_id") or fields.get("case_name")
        if named:
            fields |= {"court": None, "years": (), "text": self._sought_within()}
        elif self.topic or "provision" in self.filters:
            fields |= {"text": self.topic, "provision": self.filters.get("provision")}
        if last and not roles and not whole and not (named and fields["text"]):
            roles = last.roles
        return CaseSearchQuery(**fields, roles=roles, limit=self.limit)

    def _sought_within(self) -> str:
        """In one case, only words after "about" or "mention" are a topic. Others are manners."""
        message = self._message
        tokens, name = message.tokens, _bare(str(next(iter(self.case.values()), "")))
        opens = [
            n
            for n, t in enumerate(tokens)
            if t.singular in ("about", "mention", "regarding", "discuss", "on", "concerning")
        ]
        for opening in opens:
            run: list[int] = []
            for index in range(opening + 1, len(tokens)):
                if (
                    tokens[index].kind == "mark"
                    or tokens[index].text == "caseid"
                    or tokens[index].text == "in"
                ):
                    break
                if index in self._content and index not in self._cited:
                    run.append(index)
            text = message.typed(run[0], run[-1] + 1) if run else ""
            if (
                text
                and text not in (self._name(),)
                and _bare(text) not in name
                and not (text in self._name() and not message.case_ids)
            ):
                return text
        return ""

    def _brings_facts(self, route: Route) -> bool:
        return route != "case_search" and len(self._content) >= _ENOUGH_FACTS - (
            not self._message.has("thread.pronoun")
        )

    @cached_property
    def _content(self) -> list[int]:
        """The tokens that are neither manners nor the words of asking about cases."""
        message = self._message
        frame = message.covered_by(
            *_FRAME, "cases.similar", "cases.outcome", "cases.future", "cases.winning", "thread."
        )
        frame |= message.covered_by("role.") - set(self._topic_range)
        if message.has("court.High Court"):
            frame |= message.covered_by("bench.")
        idle = [
            span
            for span in message.spans
            if span.idle
            and span.name != "people"
            and span.text
            not in (
                "credit",
                "debt",
                "money",
                "bank",
                "company",
                "director",
                "time",
                "board",
                "record",
            )
        ]
        manners = {
            n
            for n, token in enumerate(message.tokens[:400])
            for span in idle
            if span.start <= token.start < span.end
        }
        counted = str(self.limit)
        return [
            index
            for index, token in enumerate(message.tokens)
            if token.kind != "mark"
            and index not in frame
            and index not in manners
            and token.text not in ("caseid", counted)
        ]

    @cached_property
    def _topic_range(self) -> range:
        """From the "on" of "cases on" to the end of the sentence."""
        message = self._message
        tokens = message.tokens
        heads = {
            cue.stop
            for cue in message.cues
            if cue.name in ("cases.noun", "role.arguing")
            or cue.name[5:6].isupper()
            and cue.name.startswith("role.")
        }
        heads |= {cue.stop - 1 for cue in message.cues if cue.name == "cases.noun"}
        first = next(
            (
                n
                for n in sorted(heads)
                if n + 1 < len(tokens)
                and (tokens[n].text in _INTRODUCES_A_TOPIC or tokens[n + 1].text == "which")
            ),
            None,
        )
        if first is None:
            return range(0)
        ends = (
            n
            for n in range(first, len(tokens))
            if tokens[n].text in (".", "?", ",", ";", "\n", "-", "—", "(")
        )
        return range(first, next(ends, len(tokens)))

    @cached_property
    def _cited(self) -> set[int]:
        cited = find_citations(self._message.text)[:1]
        tokens = enumerate(self._message.tokens)
        return {n for n, token in tokens for each in cited if each.start <= token.start < each.end}

    @cached_property
    def _years(self) -> list[tuple[tuple[int, int], list[int]]]:
        """A year of decision, not the year in an Act's name. The loan book's years play no part."""
        from datetime import date

        found = []
        pattern = r"(?i)(?<![\w/.-])(?:(since|after|before)\s)?((?:19|20)\d\d)(?:\s?(?:-|to)\s?((?:19|20)\d\d)|\s(onwards?))?(?![\w/])"
        for match in re.finditer(pattern, self._message.text[:600]):
            if re.search(
                r"(?i)(?:act|code|sanhita|rules|rs\.?|[$₹]),?\s?$",
                self._message.text[: match.start()],
            ):
                continue
            year, way = int(match[2]), (match[1] or ("since" if match[4] else "")).lower()
            now = max(date.today().year, year + 1)
            first, last = {
                "since": (year, now),
                "after": (year + 1, now),
                "before": (1950, year - 1),
            }.get(way, (year, int(match[3] or year)))
            found.append((match.span(), list(range(first, last + 1))))
        return found

    @cached_property
    def _dated(self) -> set[int]:
        tokens = enumerate(self._message.tokens)
        return {
            n
            for n, token in tokens
            for (start, end), _ in self._years
            if start <= token.start < end
        }

    def _name(self) -> str:
        """Words that may be the parties: around a "v.", capitalised, or unknown to the vocabulary."""
        message = self._message
        tokens, content = message.tokens, [n for n in self._content if n not in self._cited]
        if not content or len(content) > 16:
            return ""
        legal = message.covered_by("law.term")
        versus = [n for n, token in enumerate(tokens) if token.text in _VERSUS and content[0] < n]
        if versus and not set(content) <= legal | set(versus):
            first, last = versus[0], versus[0]
            while first > 0 and self._is_in_a_name(first - 1):
                first -= 1
            while last + 1 < len(tokens) and self._is_in_a_name(last + 1):
                last += 1
            named = [
                n
                for n in range(first, last + 1)
                if n in content or message.text[tokens[n].start].isupper() and n
            ]
            return (
                message.typed(named[0], named[-1] + 1)
                if named and named[0] < versus[0] < named[-1]
                else ""
            )
        known = legal | message.covered_by("law.lay")
        many = any(
            cue.name == "cases.noun" and tokens[cue.stop - 1].text.endswith("s")
            for cue in message.cues
        )
        odd = [n for n in content if n not in known and tokens[n].kind == "word"]
        capitals = [n for n in odd if n and message.text[tokens[n].start : tokens[n].end].istitle()]
        if many and not message.has("cases.similar"):
            return ""
        if len(content) > 6:
            return (
                message.typed(capitals[0], capitals[-1] + 1)
                if capitals and capitals[-1] - capitals[0] < 5 and len(content) - len(capitals) < 4
                else ""
            )
        chosen = capitals or (odd if 2 * len(odd) >= len(content) else [])
        return message.typed(chosen[0], chosen[-1] + 1) if chosen else ""

    def _is_in_a_name(self, index: int) -> bool:
        message = self._message
        token = message.tokens[index]
        capital = index > 0 and message.text[token.start].isupper()
        return (
            index in self._content
            or capital
            or token.text in ("of", "&", "/", "india", "the")
            and index + 1 < len(message.tokens)
            and (
                token.text != "of"
                or message.tokens[index - 1].text in ("state", "union", "bank", "commissioner")
            )
        )


def _bare(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())
