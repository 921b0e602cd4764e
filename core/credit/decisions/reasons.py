"""Why the model gave a probability, and what would change the decision."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from core.credit.application.reader import Application
from core.credit.model.default_model import DefaultModel, Values
from core.credit.model.fields import FIELDS, LOAN_TO_INCOME
from core.credit.model.wording import percent, shown, subject
from core.credit.policy.thresholds import Policy, Verdict
from core.credit.results import Factor, Remedy
from core.query import Scalar
from core.text.prose import listed

MOST_REASONS = 4
_LEAST_EFFECT = 0.0015
"""Anything smaller is within the noise of the trees."""
_CANDIDATES_A_ROUND = 24


def factors(
    model: DefaultModel,
    values: Values,
    effects: Sequence[float],
    verdict: Verdict,
    currency: str | None,
) -> tuple[Factor, ...]:
    """The largest contributions. Short of approval, those against the applicant come first."""
    effect = dict(zip(model.encoding.names, effects, strict=True))
    if "sub_grade" in values and "grade" in effect:
        effect["sub_grade"] += effect.pop("grade")  # they are one fact
    ranked = sorted(
        (name for name, size in effect.items() if abs(size) >= _LEAST_EFFECT),
        key=lambda name: (verdict != "approve" and effect[name] < 0, -abs(effect[name])),
    )
    return tuple(_factor(name, values, effect[name], currency) for name in ranked[:MOST_REASONS])


def _factor(name: str, values: Values, effect: float, currency: str | None) -> Factor:
    if name == LOAN_TO_INCOME.name:
        value: Scalar = round(
            100 * float(values["loan_amnt"]) / max(float(values["annual_inc"]), 1)
        )
    else:
        value = values[name]
    text = (
        f"{subject(FIELDS.get(name, LOAN_TO_INCOME), value, currency)} "
        f"{'raises' if effect > 0 else 'lowers'} the risk by {100 * abs(effect):.1f} points"
    )
    return Factor(field=name, value=value, effect=round(effect, 4), text=text)


def remedies(
    model: DefaultModel, application: Application, policy: Policy, currency: str | None
) -> tuple[Remedy, ...]:
    """The least change of amount alone and of term alone; both together if neither is enough."""
    values, outside = application.values, application.outside.keys()
    if outside - {"loan_amnt", "term"}:
        return ()
    found: list[tuple[dict[str, Scalar], float]] = []
    if "term" not in outside and (cut := _largest_amount(model, values, policy)):
        found.append(({"loan_amnt": cut[0]}, cut[1]))
    terms = list(_other_terms(model, values))
    if "loan_amnt" not in outside and terms:
        chances = model.score([{**values, "term": term} for term in terms]).probability
        passing = np.flatnonzero(chances < policy.approve_below)
        found += [({"term": terms[at]}, float(chances[at])) for at in passing[:1]]
    for term in () if found else terms:
        if cut := _largest_amount(model, {**values, "term": term}, policy):
            found.append(({"loan_amnt": cut[0], "term": term}, cut[1]))
            break
    return tuple(_remedy(changes, chance, policy, currency) for changes, chance in found)


def _other_terms(model: DefaultModel, values: Values) -> Iterator[int]:
    """The book's other terms, nearest first; longest first if none was given."""
    if "term" not in model.fields:
        return
    known = model.inputs["term"]
    steps = np.linspace(known.low, known.high, _CANDIDATES_A_ROUND)
    terms = {int(term) for term in known.seen or steps}
    given = float(values.get("term", math.inf))
    yield from sorted(terms - {given}, key=lambda term: (abs(term - given), -term))


def _largest_amount(
    model: DefaultModel, values: Values, policy: Policy
) -> tuple[int, float] | None:
    """Risk never falls as the amount grows, so the search can narrow in on the cut-off."""
    if "loan_amnt" not in values:
        return None
    known, asked = model.inputs["loan_amnt"], float(values["loan_amnt"])
    step = int(10 ** max(math.floor(math.log10(min(asked, known.high))) - 2, 0))
    low = math.ceil(known.low / step)
    high = min(math.ceil(asked / step) - 1, math.floor(known.high / step))
    best = None
    while low <= high:
        tried = np.unique(np.linspace(low, high, _CANDIDATES_A_ROUND).round()).astype(int)
        chances = model.score([{**values, "loan_amnt": int(n) * step} for n in tried]).probability
        passing = int((chances < policy.approve_below).sum())
        if not passing:
            break
        best = (int(tried[passing - 1]) * step, float(chances[passing - 1]))
        low, high = tried[passing - 1] + 1, tried[passing] - 1 if passing < len(tried) else -1
    return best


def _remedy(
    changes: dict[str, Scalar], chance: float, policy: Policy, currency: str | None
) -> Remedy:
    words = [
        f"{FIELDS[name].noun} {shown(FIELDS[name], v, currency)}" for name, v in changes.items()
    ]
    text = f"{listed(words)} ({percent(chance, policy)})"
    return Remedy(changes=changes, default_probability=chance, text=text)
