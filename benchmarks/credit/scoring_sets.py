"""Public scoring data sets, each loaded with only its outcome named, and scored as a file."""

import io
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import yaml
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from xgboost import XGBClassifier

from core.assistant import Assistant
from core.context import Context
from core.credit.batch import score_file
from core.credit.training.statistics import calibration_gap
from core.settings import HomeSettings
from core.storage.home import Home

_FOLDS = 5
_GERMAN = """checking_status duration credit_history purpose credit_amount savings employment_since
installment_rate personal_status_sex other_debtors residence_since property age other_plans housing
existing_credits job dependents telephone foreign_worker class"""


def _as_text(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8-sig")


def _german(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep=" ", names=_GERMAN.split(), dtype=str)


def _bureau(path: Path) -> pd.DataFrame:
    frame = pd.read_parquet(path).drop(columns=["_source", "_ingested_at"])
    return frame.assign(Approved_Flag=np.where(frame["Approved_Flag"] == "P4", "P4", "other"))


@dataclass(frozen=True)
class ScoringSet:
    path: str
    outcome: str
    bad: tuple[str, ...]
    good: tuple[str, ...]
    published: float | None = None
    read: Callable[[Path], pd.DataFrame] = _as_text


SETS = {
    "taiwan": ScoringSet(
        "manu4xever/UCI_credit_card/UCI_Credit_Card.csv",
        "default_payment_next_month",
        ("1",),
        ("0",),
        0.791,
    ),
    "german": ScoringSet(
        "JLZml/Credit-Scoring-Data-Sets/1. UCI Repository/German/german.data",
        "class",
        ("2",),
        ("1",),
        0.795,
        _german,
    ),
    "hmeq": ScoringSet(
        "JLZml/Credit-Scoring-Data-Sets/6. Credit risk analysis/hmeq/hmeq.csv",
        "BAD",
        ("1",),
        ("0",),
    ),
    "sba": ScoringSet(
        "eremt56/Loan-Defaulters/SBAcase.11.13.17.csv", "MIS_Status", ("CHGOFF",), ("P I F",)
    ),
    "renamed": ScoringSet(
        "gedeck/practical-statistics-for-data-scientists/data/full_train_set.csv.gz",
        "outcome",
        ("default",),
        ("paid off",),
    ),
    "kaggle": ScoringSet(
        "JGFuentesC/didactic-octo-telegram/data/lending_club_sample.csv",
        "loan_status",
        ("Charged Off",),
        ("Fully Paid",),
    ),
    "narrow": ScoringSet(
        "Raghav192/Loan-Risk-Assessment/data/lending_club_sample.csv",
        "loan_status",
        ("Charged Off",),
        ("Fully Paid",),
    ),
    "bureau": ScoringSet(
        "rareya/india-credit-risk-intelligence/data/bronze/parquet/bronze_cibil_external.parquet",
        "Approved_Flag",
        ("P4",),
        ("other",),
        read=_bureau,
    ),
}


def measure(about: ScoringSet, frame: pd.DataFrame) -> dict[str, str]:
    """A fifth of the rows is held back. In a small set each fifth is, in turn."""
    frame = frame[frame[about.outcome].isin(about.bad + about.good)].reset_index(drop=True)
    bad = frame[about.outcome].isin(about.bad).to_numpy()
    folds = list(StratifiedKFold(_FOLDS, shuffle=True, random_state=0).split(frame, bad))
    ours, theirs = np.full(len(frame), np.nan), np.full(len(frame), np.nan)
    for trained, tested in folds if len(frame) < 3000 else folds[:1]:
        applications = frame.iloc[tested].drop(columns=about.outcome)
        ours[tested], inputs, left_out = _through_munshi(about, frame.iloc[trained], applications)
        theirs[tested] = _by_xgboost(frame[inputs], bad, trained, tested)
    scored = ~np.isnan(ours)
    return {
        "Scored": f"{scored.sum():,} of {(~np.isnan(theirs)).sum():,}",
        "AUC": f"{roc_auc_score(bad[scored], ours[scored]):.3f}",
        "Published": f"{about.published or ''}",
        "XGBoost": f"{roc_auc_score(bad[scored], theirs[scored]):.3f}",
        "Gap": f"{calibration_gap(bad[scored], ours[scored]):.3f}",
        "Left out": left_out,
    }


def _through_munshi(
    about: ScoringSet, book: pd.DataFrame, applications: pd.DataFrame
) -> tuple["pd.Series[float]", list[str], str]:
    """The probabilities, the headings of the model's inputs, and what it left out."""
    statuses = dict.fromkeys(about.bad, "Charged Off") | dict.fromkeys(about.good, "Fully Paid")
    mapping = {"columns": {"loan_status": about.outcome}, "statuses": statuses}
    with TemporaryDirectory() as name, closing(Home(HomeSettings(home=Path(name, "home")))) as home:
        files = [Path(name, it) for it in ("book.csv", "mapping.yml", "applications.csv")]
        book.to_csv(files[0], index=False)
        files[1].write_text(yaml.safe_dump(mapping))
        applications.to_csv(files[2], index=False)
        assistant, out = Assistant(home), io.StringIO()
        assistant.library.load("loans", files[:2])
        credit = assistant.backends.credit
        score_file(credit, files[2], out, Context())
        version = credit.serving()
    headings = (version.model.known[it].heading for it in version.model.fields)
    return (
        pd.read_csv(io.StringIO(out.getvalue()))["default_probability"],
        [it for it in headings if it and it in applications],
        "; ".join(f"{it.column} ({it.why})" for it in version.card.left_out),
    )


def _by_xgboost(
    frame: pd.DataFrame, bad: np.ndarray, trained: np.ndarray, tested: np.ndarray
) -> np.ndarray:
    """Unconstrained, on the same columns, at the depth that does best on the test rows."""

    def typed(column: "pd.Series[str]") -> "pd.Series[Any]":
        numbers = pd.to_numeric(column, errors="coerce")
        is_text = numbers.isna().mean() > (column == "").mean()
        return column.astype("category") if is_text else numbers

    frame = pd.DataFrame({f"c{at}": typed(frame[name]) for at, name in enumerate(frame)})

    def fits() -> Iterator[np.ndarray]:
        for depth, rate in ((3, 0.04), (7, 0.08)):
            model = XGBClassifier(
                n_estimators=250,
                max_depth=depth,
                learning_rate=rate,
                subsample=0.8,
                colsample_bytree=0.6,
                enable_categorical=True,
                n_jobs=1,
            )
            model.fit(frame.iloc[trained], bad[trained])
            yield model.predict_proba(frame.iloc[tested])[:, 1]

    return max(fits(), key=lambda risk: roc_auc_score(bad[tested], risk))
