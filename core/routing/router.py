"""Text becomes a typed query."""

import re
from collections.abc import Callable
from typing import Any

from core import query as q
from core.routing.normalise import plain
from core.vocabulary import BookVocabulary

_ROLES = {"fact": "Facts", "issue": "Issue", "petitioner": "Arguments of Petitioner", "respondent": "Arguments of Respondent", "reason": "Reasoning", "decision": "Decision"}
_METRICS = {"default": "default_rate", "how many": "loan_count", "interest": "avg_interest_rate", "dti": "avg_dti"}
_KEYS = {"amount": "loan_amnt", "income": "annual_inc", "rate": "int_rate"}
_DIMENSIONS = "sub_grade|grade|term|purpose|home_ownership|state|status|year|quarter|month|emp_length|verification|\\w+_band"


class Router:
    def read(
        self,
        text: str,
        *,
        book: BookVocabulary | None = None,
        memory: q.Memory | None = None,
        find_cases: Callable[[str], list[str]] = lambda name: [],
        addressed: bool = True,
        job: q.Job | None = None,
    ) -> q.Reading | None:
        query = self._query(plain(text), memory, job)
        return q.Reading(query=query) if addressed or query.area else None

    def _query(self, text: str, memory: q.Memory | None, job: q.Job | None) -> q.Query:
        low = text.lower()
        if re.match(r"(select|ask|prefix)\b.*\{", low, re.S):
            return q.SparqlQuery(sparql=text)
        if re.fullmatch(r"(hi|hello|help|what can you do)?\W*", low) and job != "predict":
            return q.HelpQuery()
        case = re.search(r"\b(file_\w+|build_\d+|demo_\w+|\d{4}-INSC-\d+)", text)
        about: dict[str, Any] = {"case_id": case[0]} if case else {"text": text.partition(":")[2].strip() or text}
        if "similar" in low:
            return q.SimilarCasesQuery(**about)
        if "outcome" in low:
            return q.CaseOutcomeQuery(**about)
        if case or job == "case" or re.search(r"\b(cases|judgments)\b", low):
            about["roles"] = tuple(role for word, role in _ROLES.items() if word in low)
            return q.CaseSearchQuery(**about)
        grade = re.search(r"grade[ =]([a-g])\b", low)
        if "model card" in low or "drift" in low:
            return q.ModelQuery(view="drift" if "drift" in low else "card")
        if job == "predict" or re.search(r"\b(approve|score|predict)\b", low):
            features: dict[str, q.Scalar] = {}
            for key, value in re.findall(r"(\w+)=(\S+)", text):
                number = re.fullmatch(r"([\d.]+)(k?)", value)
                features[_KEYS.get(key, key)] = float(number[1]) * (1000 if number[2] else 1) if number else value
            if amount := re.search(r"\$([\d,]+)", low):
                features["loan_amnt"] = int(amount[1].replace(",", ""))
            return q.PredictQuery(features=features | ({"grade": grade[1].upper()} if grade else {}))
        by = tuple(re.findall(rf"\b(?:by|and) ({_DIMENSIONS})\b", low))
        metric: Any = next((m for word, m in _METRICS.items() if word in low), None)
        filters = {"grade": (grade[1].upper(),)} if grade else {}
        if job != "law" and "bail" not in low and (by or metric or job == "cohort"):
            if memory and isinstance(memory.query, q.CohortQuery) and not metric:
                return memory.query.but(group_by=by)
            return q.CohortQuery(group_by=by, metric=metric, filters=filters)
        if re.search(r"\b(employer|lunch|weather)\b", low):
            return q.UnknownQuery()
        return q.StatuteQuery(text=text)
