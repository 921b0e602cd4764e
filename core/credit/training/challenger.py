"""The challenger: a classic scorecard, a logistic regression on each bin's weight of evidence."""

from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LogisticRegression

from core.credit.model.card import Characteristic, ScorecardBin
from core.credit.model.default_model import DefaultModel
from core.credit.model.inputs import Floats, Table
from core.credit.training.bands import FieldBands
from core.credit.training.history import TrainingLoans

_BINS = 10
_BASE_POINTS, _BASE_ODDS, _POINTS_TO_DOUBLE = 600, 50, 20


class BinnedScorecard:
    def __init__(self, model: DefaultModel, loans: TrainingLoans) -> None:
        self._model, bad = model, loans.defaulted
        self._bands = [FieldBands.of(model.inputs[n], loans.fields[n], _BINS) for n in model.fields]
        self._counts: list[tuple[Floats, Floats]] = []
        self._evidence: list[Floats] = []
        for bands in self._bands:
            # The last bin, which an index of -1 reaches, is for the loans without a value.
            size = len(bands.counts) + 1
            places = bands.places(loans.fields[bands.name]) % size
            good, defaults = (np.bincount(places, side, size).astype(float) for side in (~bad, bad))
            self._counts.append((good, defaults))
            # One loan of the usual mix in each bin keeps a bin without defaults finite.
            odds = (good + (~bad).mean()) / (defaults + bad.mean())
            self._evidence.append(np.log(odds * bad.mean() / (~bad).mean()))
        self._regression = LogisticRegression(max_iter=300).fit(self._coded(loans.fields), bad)

    def probability(self, fields: Table) -> Floats:
        return np.asarray(self._regression.predict_proba(self._coded(fields))[:, 1])

    def characteristics(self, currency: str | None) -> Iterator[Characteristic]:
        factor = _POINTS_TO_DOUBLE / np.log(2)
        base = _BASE_POINTS - factor * (np.log(_BASE_ODDS) + self._regression.intercept_[0])
        for at, bands in enumerate(self._bands):
            field, (good, defaults) = self._model.known[bands.name], self._counts[at]
            evidence = self._evidence[at]
            points = base / len(self._bands) - factor * self._regression.coef_[0, at] * evidence
            names = [bands.words(n, field, currency) for n in range(len(bands.counts))]
            yield Characteristic(
                field=field.name,
                label=field.label,
                information_value=(good / good.sum() - defaults / defaults.sum()) @ evidence,
                bins=tuple(
                    ScorecardBin(
                        bin=name,
                        loans=int(good[n] + defaults[n]),
                        default_rate=defaults[n] / (good[n] + defaults[n]),
                        weight_of_evidence=round(evidence[n], 4),
                        points=round(points[n]),
                    )
                    for n, name in enumerate([*names, "not known"])
                    if good[n] + defaults[n]
                ),
            )

    def _coded(self, fields: Table) -> Floats:
        pairs = zip(self._bands, self._evidence, strict=True)
        return np.column_stack([woe[bands.places(fields[bands.name])] for bands, woe in pairs])
