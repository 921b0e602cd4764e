"""Applies a policy and a model to applications. Questions, files and replays all come here."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from core.credit.application.table import ApplicationTable
from core.credit.cut_offs import VERDICTS, CutOffs, Verdict
from core.credit.decisions.ledger import DecisionEntries
from core.credit.decisions.reasons import MOST_REASONS, Reasons
from core.credit.policy.affordability import Affordability, loan_to_value
from core.credit.policy.file import PolicyFile
from core.credit.policy.rules import RuleCheck, rules_of
from core.credit.results import FailedRule
from core.credit.training.registry import ModelVersion
from core.query import Scalar

_NO_BETTER_THAN_CHANCE = "The model did no better than chance in validation"


class Underwriter:
    def __init__(self, version: ModelVersion, cut_offs: CutOffs, policy: PolicyFile) -> None:
        self.version, self.cut_offs, self.policy = version, cut_offs, policy
        self.model, self.card = version.model, version.card
        self.currency = version.card.book.currency
        self.informed = version.card.validation.better_than_chance
        self.rules = rules_of(policy, version.reader)

    def assess(self, applications: Sequence[Mapping[str, Scalar]]) -> "Assessment":
        """Their values are valid ones, as the model's reader gives them."""
        return Assessment(self, ApplicationTable.of(self.model, applications))


class Assessment:
    """Of each row of a table. The gravest of the rules' and the model's verdicts stands."""

    def __init__(self, underwriter: Underwriter, table: ApplicationTable) -> None:
        self._underwriter, self.table = underwriter, table
        self.affordability = afford = Affordability(table, underwriter.card)
        if "security_value" in table.columns:
            table.fill("ltv", loan_to_value(table))
        if "obligations" in table.columns and afford.stated_includes_new:
            table.fill("dti", np.where(afford.is_whole, afford.foir, np.nan))
        self.findings = [RuleCheck(rule, table, afford) for rule in underwriter.rules]
        self._scores = underwriter.model.score(table.columns, table.count)
        self.probability = self._scores.probability
        lines = (underwriter.cut_offs.approve_below, underwriter.cut_offs.decline_from)
        reliable = ~table.is_outside() & underwriter.informed
        self.by_model = np.where(reliable, np.searchsorted(lines, self.probability, "right"), 1)
        self.by_rules = np.max([0 * self.by_model, *(it.gravity for it in self.findings)], axis=0)
        """Like `by_model`, a place in `VERDICTS`."""
        self._gravity = np.maximum(self.by_model, self.by_rules)
        self.approved = self._gravity == 0

    @cached_property
    def verdicts(self) -> list[Verdict]:
        return [VERDICTS[at] for at in self._gravity.tolist()]

    @cached_property
    def factors(self) -> Reasons:
        currency = self._underwriter.currency
        return Reasons(self.table, self._scores.effects, self.approved, currency)

    def failed_rules(self, at: int) -> tuple[FailedRule, ...]:
        """Those that decline come first."""
        failed = [finding for finding in self.findings if finding.gravity[at]]
        return tuple(
            FailedRule(rule=it.rule.name, text=it.text(at, self._underwriter.currency))
            for it in sorted(failed, key=lambda finding: -finding.gravity[at])
        )

    @cached_property
    def reasons(self) -> list[list[str]]:
        """For each row: every rule that it fails, and then the model's, as room allows."""
        informed = self._underwriter.informed
        rows = self.factors.texts() if informed else [[_NO_BETTER_THAN_CHANCE]] * self.table.count
        for at in np.flatnonzero(self.by_rules).tolist():
            failed = [rule.text for rule in self.failed_rules(at)]
            rows[at] = [*failed, *rows[at][: max(MOST_REASONS - len(failed), 0)]]
        return rows

    def entries(self) -> DecisionEntries:
        probabilities = self.probability.tolist()
        return DecisionEntries(self.table.given, probabilities, self.verdicts, self.reasons)
