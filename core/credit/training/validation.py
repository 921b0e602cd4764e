"""Test a model on loans that it has not seen, beside the baselines that it should beat."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler
from xgboost import XGBClassifier

from core.credit.model.card import CutOff, Decile, LoanPeriod, Result, Validation
from core.credit.model.default_model import DefaultModel
from core.credit.model.fields import FIELDS
from core.credit.model.inputs import Flags, Floats
from core.credit.model.wording import month_name
from core.credit.training.fitting import MOST_LOANS
from core.credit.training.history import TrainingLoans
from core.text.prose import listed

FIVE_FIELDS = ("loan_amnt", "int_rate", "annual_inc", "dti", "grade")
_SHORT_NAMES = {"int_rate": "rate", "annual_inc": "income", "dti": "DTI"}
_HELD_OUT = 0.3
_ONE_PERCENT_TAIL = 2.33
_CUT_OFFS = (0.05, 0.10, 0.15, 0.20, 0.25, 0.30, 0.40)
_TUNED = {
    "n_estimators": 300,
    "max_depth": 3,
    "learning_rate": 0.03,
    "min_child_weight": 20,
    "subsample": 0.8,
    "colsample_bytree": 0.6,
}


def hold_out(loans: TrainingLoans) -> tuple[Flags, bool]:
    """Which loans to test on, and whether they are the latest months rather than a random draw."""
    months, counts = np.unique(loans.month[~np.isnan(loans.month)], return_counts=True)
    if len(months) > 1:
        share_from = counts[::-1].cumsum()[::-1] / len(loans)
        later = loans.month >= months[np.abs(share_from - _HELD_OUT).argmin()]
        outcomes = np.bincount(2 * later + loans.defaulted, minlength=4)
        if 0.1 <= later.mean() <= 0.6 and outcomes.min() >= 15:
            return later, True
    drawn = np.zeros(len(loans), dtype=bool)
    for outcome in (loans.defaulted, ~loans.defaulted):
        rows = np.random.default_rng(0).permutation(np.flatnonzero(outcome))
        drawn[rows[: round(_HELD_OUT * len(rows))]] = True
    return drawn, False


def validate(
    model: DefaultModel, trained: TrainingLoans, tested: TrainingLoans, *, later: bool
) -> Validation:
    probability = model.score_table(tested.fields).probability
    results = [_result("This model, all fields", tested.defaulted, probability)]
    few = [name for name in FIVE_FIELDS if name in model.fields]
    if 2 <= len(few) < len(model.fields):
        results.append(subset_result(model, tested, few))
    return Validation(
        trained=span(trained),
        tested=span(tested),
        on_later_loans=later,
        results=tuple(results),
        baselines=tuple(_baselines(model, trained.sample(MOST_LOANS // 3), tested)),
        better_than_chance=better_than_chance(tested.defaulted, probability),
        calibration=deciles(tested.defaulted, probability),
        cut_offs=tuple(_cut_offs(tested, probability)),
    )


def better_than_chance(defaulted: Flags, risk: Floats) -> bool:
    """Whether a random ranking would reach this AUC less than once in a hundred times."""
    pairs = int(defaulted.sum()) * int((~defaulted).sum())
    if not pairs:
        return False
    chance_error = np.sqrt(len(defaulted) / (12 * pairs))
    return bool(roc_auc_score(defaulted, risk) > 0.5 + _ONE_PERCENT_TAIL * chance_error)


def subset_result(model: DefaultModel, tested: TrainingLoans, names: Sequence[str]) -> Result:
    implied = ["grade"] if "sub_grade" in names and "grade" in model.fields else []
    given = {name: tested.fields[name] for name in (*names, *implied)}
    probability = model.score_table(given).probability
    short = listed([_SHORT_NAMES.get(name, FIELDS[name].noun) for name in names])
    return _result(f"This model, {short} only", tested.defaulted, probability)


def span(loans: TrainingLoans) -> LoanPeriod:
    dated = loans.month[~np.isnan(loans.month)]
    months = (month_name(dated.min()), month_name(dated.max())) if len(dated) else None
    return LoanPeriod(loans=len(loans), defaults=int(loans.defaulted.sum()), months=months)


def deciles(defaulted: Flags, probability: Floats) -> tuple[Decile, ...]:
    # Ties are broken at random, since a file may well be sorted by outcome.
    shuffled = np.random.default_rng(0).permutation(len(probability))
    order = shuffled[np.argsort(probability[shuffled], kind="stable")]
    return tuple(
        Decile(predicted=probability[rows].mean(), observed=defaulted[rows].mean())
        for rows in np.array_split(order, 10)
    )


def _result(name: str, defaulted: Flags, probability: Floats) -> Result:
    gap = np.mean([abs(each.predicted - each.observed) for each in deciles(defaulted, probability)])
    return Result(name=name, auc=roc_auc_score(defaulted, probability), calibration_gap=float(gap))


def _baselines(
    model: DefaultModel, trained: TrainingLoans, tested: TrainingLoans
) -> Iterator[Result]:
    """Each gets the same inputs as the model, with logarithms of money and the amount ratio."""
    encoding = model.encoding
    train = encoding.numbers(trained.fields, len(trained))
    test = encoding.numbers(tested.fields, len(tested))
    for name in ("sub_grade", "grade"):
        if name in model.fields and model.inputs[name].direction:
            rank = test[:, encoding.names.index(name)]
            auc = roc_auc_score(tested.defaulted, np.nan_to_num(rank, nan=-1))
            yield Result(name=f"The lender's own {model.inputs[name].field.noun}", auc=auc)
            break
    for name, settings in (("Default XGBoost", {}), ("Tuned XGBoost", _TUNED)):
        boosted = XGBClassifier(n_jobs=1, **settings).fit(train, trained.defaulted)
        yield _result(name, tested.defaulted, boosted.predict_proba(test)[:, 1])

    def linear_columns(numbers: Floats) -> Floats:
        # An input's ramps add up to the input itself, clipped at the extremes.
        design = encoding.design(numbers)
        ordered = np.add.reduceat(design, encoding.first_column, axis=1)
        is_choice = encoding.is_level[encoding.first_column]
        return np.hstack([ordered[:, ~is_choice], design[:, encoding.is_level]])

    scaler = StandardScaler().fit(linear_columns(train))
    train, test = (np.nan_to_num(scaler.transform(linear_columns(part))) for part in (train, test))
    regression = LogisticRegression(max_iter=500).fit(train, trained.defaulted)
    yield _result("Logistic regression", tested.defaulted, regression.predict_proba(test)[:, 1])


def _cut_offs(tested: TrainingLoans, probability: Floats) -> Iterator[CutOff]:
    gain = tested.repaid - tested.lent
    for below in (*_CUT_OFFS, None):
        approved = probability < (below or np.inf)
        if not approved.any() or (below and approved.all()):
            continue
        paid = approved & ~np.isnan(gain)
        lent = tested.lent[paid].sum()
        yield CutOff(
            below=below,
            approval_rate=approved.mean(),
            default_rate=tested.defaulted[approved].mean(),
            realised_return=gain[paid].sum() / lent if lent else None,
            net_gain=gain[paid].sum() if lent else None,
        )
