"""Test a model on loans that it has not seen, beside the baselines that it should beat."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from xgboost import XGBClassifier

from core.credit.model.card import CutOff, LoanPeriod, Result, Validation
from core.credit.model.default_model import DefaultModel
from core.credit.model.inputs import Flags, Floats
from core.credit.model.wording import month_name
from core.credit.training import statistics
from core.credit.training.challenger import BinnedScorecard
from core.credit.training.fitting import BoostingRecipe, choose_recipe, fit
from core.credit.training.history import TrainingLoans, TrainingSet
from core.credit.training.splits import splits
from core.credit.training.tested import ScoredLoans
from core.text.prose import listed

FIVE_FIELDS = ("loan_amnt", "int_rate", "annual_inc", "dti", "grade")
_SHORT_NAMES = {"int_rate": "rate", "annual_inc": "income", "dti": "DTI"}
_CUT_OFFS = (0.05, 0.10, 0.15, 0.20, 0.25, 0.30, 0.40)
_MOST_FOR_A_BASELINE = 50_000
_OWN, _GRADE = "This model", "The lender's own"
_TUNED = {
    "n_estimators": 300,
    "max_depth": 3,
    "learning_rate": 0.03,
    "min_child_weight": 20,
    "subsample": 0.8,
    "colsample_bytree": 0.6,
}


@dataclass(frozen=True)
class Validated:
    validation: Validation
    tested: ScoredLoans
    recipe: BoostingRecipe
    model: DefaultModel
    """The last of the fits that were tested."""


def validate(data: TrainingSet) -> Validated:
    loans = data.loans
    folds, later = splits(loans)
    recipe = choose_recipe(loans.where(~folds[0]), data.fields, data.free)
    scores: dict[str, Floats] = defaultdict(lambda: np.full(len(loans), np.nan))
    for fold in folds:
        trained = loans.where(~fold)
        model = fit(trained, data.fields, data.free, recipe)
        for name, risk in _scores(model, trained, loans.where(fold)):
            scores[name][fold] = risk
    rows = np.any(folds, axis=0)
    tested = loans.where(rows)
    whole = {name: risk[rows] for name, risk in scores.items() if not np.isnan(risk[rows]).any()}
    results = [result(name, tested.defaulted, risk) for name, risk in whole.items()]
    scored = ScoredLoans(
        probability=next(iter(whole.values())),
        defaulted=tested.defaulted,
        month=tested.month,
        lent=tested.lent,
        gain=tested.repaid - tested.lent,
        fields=tested.fields,
        others={name: it for name, it in tested.others.items() if name not in data.traits},
        traits={label: tested.others[name] for name, label in data.traits.items()},
    )
    validation = Validation(
        trained=span(trained),
        tested=span(tested),
        on_later_loans=later,
        folds=len(folds),
        results=tuple(each for each in results if each.name.startswith(_OWN)),
        baselines=tuple(each for each in results if not each.name.startswith(_OWN)),
        better_than_chance=statistics.better_than_chance(scored.defaulted, scored.probability),
        calibration=statistics.deciles(scored.defaulted, scored.probability),
        cut_offs=tuple(_cut_offs(scored)),
    )
    return Validated(validation, scored, recipe, model)


def subset_scores(
    model: DefaultModel, tested: TrainingLoans, names: Sequence[str]
) -> tuple[str, Floats]:
    implied = ["grade"] if "sub_grade" in names and "grade" in model.fields else []
    given = {name: tested.fields[name] for name in (*names, *implied)}
    short = listed([_SHORT_NAMES.get(name, model.known[name].noun) for name in names])
    return f"{_OWN}, {short} only", model.score(given).probability


def span(loans: TrainingLoans) -> LoanPeriod:
    dated = loans.month[~np.isnan(loans.month)]
    months = (month_name(dated.min()), month_name(dated.max())) if len(dated) else None
    return LoanPeriod(loans=len(loans), defaults=int(loans.defaulted.sum()), months=months)


def result(name: str, defaulted: Flags, risk: Floats) -> Result:
    gap = None if name.startswith(_GRADE) else statistics.calibration_gap(defaulted, risk)
    area, ks = statistics.auc(defaulted, risk), statistics.ks(defaulted, risk)
    return Result(name=name, auc=area, ks=ks, calibration_gap=gap)


def _scores(
    model: DefaultModel, trained: TrainingLoans, tested: TrainingLoans
) -> Iterator[tuple[str, Floats]]:
    """The model's, and then the baselines', which get the same inputs."""
    yield f"{_OWN}, all fields", model.score(tested.fields).probability
    few = [name for name in FIVE_FIELDS if name in model.fields]
    if 2 <= len(few) < len(model.fields):
        yield subset_scores(model, tested, few)
    for name in ("sub_grade", "grade"):
        if name in model.fields and model.inputs[name].direction:
            rank = np.nan_to_num(model.inputs[name].numbers(tested.fields[name]), nan=-1)
            yield f"{_GRADE} {model.known[name].noun}", rank
            break
    encoding, trained = model.encoding, trained.sample(_MOST_FOR_A_BASELINE)
    scorecard = BinnedScorecard(model, trained)
    yield "Binned logistic scorecard (challenger)", scorecard.probability(tested.fields)
    train, test = (encoding.numbers(part.fields, len(part)) for part in (trained, tested))
    for name, settings in (("Default XGBoost", {}), ("Tuned XGBoost", _TUNED)):
        boosted = XGBClassifier(n_jobs=1, **settings).fit(train, trained.defaulted)
        yield name, boosted.predict_proba(test)[:, 1]

    def linear_columns(numbers: Floats) -> Floats:
        # An input's ramps add up to the input itself, clipped at the extremes.
        design = encoding.design(numbers)
        ordered = np.add.reduceat(design, encoding.first_column, axis=1)
        is_choice = encoding.is_level[encoding.first_column]
        return np.hstack([ordered[:, ~is_choice], design[:, encoding.is_level]])

    scaler = StandardScaler().fit(linear_columns(train))
    train, test = (np.nan_to_num(scaler.transform(linear_columns(part))) for part in (train, test))
    regression = LogisticRegression(max_iter=500).fit(train, trained.defaulted)
    yield "Logistic regression", regression.predict_proba(test)[:, 1]


def _cut_offs(tested: ScoredLoans) -> Iterator[CutOff]:
    for below in (*_CUT_OFFS, None):
        approved = tested.probability < (below or np.inf)
        if approved.any() and not (below and approved.all()):
            yield tested.cut_off(approved, below)
