"""Answers about applications: a decision, and the questions that follow one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from core.answer import Answer, Step
from core.credit.application.reader import Application
from core.credit.decisions import decision_text
from core.credit.decisions.deciding import compare, full_decision, obstacle, unscored
from core.credit.decisions.ledger import Kind
from core.credit.decisions.remedies import RemedySearch
from core.credit.decisions.underwriter import Assessment, Underwriter
from core.credit.model.wording import described, nouns, shown
from core.credit.results import Decision, WayToApproval
from core.query import Asking, ModelQuery, PredictQuery, Scalar
from core.text.prose import aligned, listed

TITLES: dict[Asking, str] = {
    "decision": "Credit decision",
    "largest_amount": "Largest amount",
    "rate": "Rate to cover the loss",
    "remedies": "What would turn it",
}
_HEADLINES = {
    "decision": decision_text.headline,
    "rate": decision_text.rate_headline,
    "remedies": decision_text.remedies_headline,
}
_OF_THE_LOAN = {"loan_amnt", "term", "int_rate", "annual_inc"}


@dataclass(frozen=True)
class DecisionAnswers:
    underwriter: Underwriter
    record: Callable[[Assessment, Kind, int], list[str]]
    """Takes the place of the first decision among those of its request, and gives their ids."""

    def answer(self, query: PredictQuery) -> Answer:
        application = self._read(query.features)
        if query.others and not query.doubt:
            return self._several(query)
        if query.asking == "largest_amount" and not (query.doubt or application.problems):
            return self._largest_amount(query, application)
        if lack := query.doubt or self._lack(query, application):
            return self._unscored(query, application, lack)
        assessed = self.underwriter.assess([application.given])
        decision = full_decision(self.underwriter, application, assessed, query.asking)
        notes: tuple[str, ...] = ()
        if query.asking == "decision":
            was = self._read(query.before or {})
            before = compare(self.underwriter, was, application)
            again = before or query.before == query.features
            (recorded,) = self.record(assessed, "what_if" if again else "single", 0)
            decision = decision.but(id=recorded, before=before)
            notes = tuple(self._held_still(was, application, assessed)) if before else ()
        summary = _HEADLINES[query.asking](decision)
        answer = self._framed(query, application, decision, summary)
        return answer.but(
            detail=decision_text.detail(decision),
            notes=(*notes, *answer.notes),
            steps=(*self._tries(query, decision.remedies), *self._next_steps(query, decision)),
        )

    def _lack(self, query: PredictQuery, application: Application) -> str | None:
        lack = obstacle(self.underwriter, application)
        if not lack and query.asking == "rate" and "term" not in application.given:
            return "The rate depends on how long the loan runs. What is the term?"
        return lack

    def _largest_amount(self, query: PredictQuery, application: Application) -> Answer:
        underwriter, given = self.underwriter, application.given
        known = underwriter.model.inputs.get("loan_amnt")
        if known is None:
            why = "The book has no loan amounts, so I cannot tell the largest that would pass."
            return self._unscored(query, application, why).but(status="unsupported")
        trial = Application({"loan_amnt": known.median or known.low} | given, application.unknown)
        if lack := obstacle(underwriter, trial):
            return self._unscored(query, application, lack)
        if "loan_amnt" not in given and (ratios := {"ltv", "installment"} & given.keys()):
            fields = nouns(underwriter.model.known, sorted(ratios))
            lack = f"The {fields} depends on the amount. What amount is it for?"
            return self._unscored(query, application, lack)
        found = RemedySearch(underwriter, given).largest_amount()
        at_most = Application(trial.given | (found.changes if found else {}), application.unknown)
        assessed = underwriter.assess([at_most.given])
        decision = full_decision(underwriter, at_most, assessed, "largest_amount")
        if found is None:
            tried = shown(known.field, at_most.given["loan_amnt"], underwriter.currency)
            summary = f"No amount would be approved. At {tried}: {decision_text.headline(decision)}"
        else:
            decision = decision.but(largest_amount=found.changes["loan_amnt"])
            summary = (
                f"The largest that would be approved is {found.text.removeprefix('amount ')}. "
                f"{self._what_binds(at_most.given)}"
            )
        return self._framed(query, application, decision, summary).but(
            detail=decision_text.detail(decision),
            steps=tuple(self._tries(query, [found] if found else [])),
        )

    def _what_binds(self, given: Mapping[str, Scalar]) -> str:
        search, larger = RemedySearch(self.underwriter, given), float(given["loan_amnt"]) * 1.011
        if search.amounts and larger > search.amounts[1]:
            product = " of this product" * ("product" in given)
            return f"The book has no larger loan{product}, so the model can say no more."
        moved = search.with_ratios({"loan_amnt": larger})
        beyond = self.underwriter.assess([{**given, **moved}])
        if failed := beyond.failed_rules(0):
            return f"Any more fails the policy on {listed([rule.rule for rule in failed])}."
        if beyond.table.is_outside()[0]:
            return "Any more is outside the training data."
        return f"Any more takes the risk to {self.underwriter.cut_offs.approve_below:.0%} or over."

    def _several(self, query: PredictQuery) -> Answer:
        underwriter, decisions = self.underwriter, []
        each = [PredictQuery(features=it, before=it) for it in (query.features, *query.others)]
        for place, applicant in enumerate(each):
            application = self._read(applicant.features)
            if lack := obstacle(underwriter, application):
                decision = unscored(underwriter, application).but(problems={"application": lack})
            else:
                assessed = underwriter.assess([application.given])
                (recorded,) = self.record(assessed, "single", place)
                decision = full_decision(underwriter, application, assessed, "decision")
                decision = decision.but(id=recorded)
            decisions.append(decision.but(applicant=", ".join(self._words(application.given))))
        first = decisions[0].but(others=tuple(decisions[1:]))
        verdicts = [f"{n}: {it.decision or 'not scored'}" for n, it in enumerate(decisions, 1)]
        unused = dict.fromkeys(name for it in decisions for name in it.unused)
        return Answer(
            query=query,
            status="answered" if any(it.decision for it in decisions) else "needs_input",
            read_as=f"Credit decisions · {len(each)} applicants, each scored apart",
            summary=f"Applicant {'; '.join(verdicts)}.",
            detail=aligned(decision_text.several_rows(first), labels=4),
            data=first,
            notes=tuple(decision_text.unused_notes(list(unused), first.nouns)),
            items=tuple(each),
            steps=tuple(
                Step(label=f"Applicant {number}", query=it, menu="Open in full")
                for number, it in enumerate(each, start=1)
            ),
        )

    def _unscored(self, query: PredictQuery, application: Application, lack: str) -> Answer:
        answer = self._framed(query, application, unscored(self.underwriter, application), lack)
        steps = []
        if meant := application.corrections:
            features = {meant.get(key, key): value for key, value in query.features.items()}
            corrected = PredictQuery(features=features, asking=query.asking)
            steps.append(Step(label=f"Use {', '.join(meant.values())}", query=corrected))
        return answer.but(status="needs_input", steps=tuple(steps))

    def _framed(
        self, query: PredictQuery, application: Application, decision: Decision, summary: str
    ) -> Answer:
        return Answer(
            query=query,
            read_as=" · ".join([TITLES[query.asking], *self._words(application.given)]),
            summary=summary,
            data=decision,
            notes=tuple(decision_text.unused_notes(decision.unused, decision.nouns)),
        )

    def _held_still(
        self, was: Application, now: Application, assessed: Assessment
    ) -> Iterator[str]:
        changed = {name for name in now.given if now.given[name] != was.given.get(name)}
        follows = {"ltv": {"loan_amnt"}, "installment": _OF_THE_LOAN - {"annual_inc"}}
        follows |= {"dti": _OF_THE_LOAN} if assessed.affordability.stated_includes_new else {}
        stale = [n for n, of in follows.items() if n in now.given.keys() - changed and of & changed]
        if stale:
            names = nouns(self.underwriter.model.known, stale)
            yield f"I kept the {names} as stated before. Give the new figure if it has moved."

    def _tries(self, query: PredictQuery, remedies: Sequence[WayToApproval]) -> Iterator[Step]:
        given = self._read(query.features).given
        for remedy in remedies:
            yield Step(
                label=f"Try {remedy.text.partition(' (')[0]}",
                query=PredictQuery(features=given | remedy.changes, before=query.features),
            )

    def _next_steps(self, query: PredictQuery, decision: Decision) -> Iterator[Step]:
        wanted: dict[Asking, bool] = {
            "decision": True,
            "largest_amount": "loan_amnt" in self.underwriter.model.inputs,
            "rate": "term" in decision.nouns and "term" not in decision.missing,
            "remedies": not decision.approved,
        }
        for asking in (it for it in wanted if wanted[it] and it != query.asking):
            if decision.better_than_chance:
                asked = PredictQuery(features=query.features, asking=asking)
                yield Step(label=TITLES[asking], query=asked, menu="Ask next")
        yield Step(label="Policy", query=ModelQuery(view="policy"), menu="Ask next")
        yield Step(label="Model card", query=ModelQuery(), menu="Ask next")

    def _read(self, features: Mapping[str, Scalar]) -> Application:
        return self.underwriter.version.reader.read(features)

    def _words(self, given: Mapping[str, Scalar]) -> list[str]:
        return described(self.underwriter.model.known, given, self.underwriter.currency)
