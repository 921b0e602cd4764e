"""The population stability index of recent applications against the training data."""

from collections.abc import Sequence

import numpy as np

from core.credit.model.card import Drift, Shift
from core.credit.model.default_model import Values
from core.credit.model.fields import FIELDS
from core.credit.training.bands import Bands, TrainingBands
from core.query import Scalar
from core.text.prose import listed

RECENT_DAYS = 90
MOST_APPLICATIONS = 20_000
_FEWEST = 50
_LEVELS = ((0.25, "shifted"), (0.10, "watch"))
"""The customary PSI thresholds."""


def measure_drift(
    reference: TrainingBands, applications: Sequence[Values], currency: str | None
) -> Drift:
    shifts = []
    for name, bands in reference.bands.items():
        values = [each[name] for each in applications if name in each]
        if len(values) >= _FEWEST:
            shifts.append(_shift(bands, values, currency))
    recent = f"{len(applications):,} from the last {RECENT_DAYS} days"
    if not shifts:
        return Drift(
            summary=f"Drift needs {_FEWEST} applications with the same field. I have {recent}.",
            applications=len(applications),
        )
    shifts.sort(key=lambda shift: -shift.psi)
    shifted = [f"{FIELDS[s.field].noun} (PSI {s.psi:.2f})" for s in shifts if s.level == "shifted"]
    finding = (
        f"have shifted from the training data in {listed(shifted, most=4)}"
        if shifted
        else "show no large shift from the training data. "
        f"The highest PSI is {shifts[0].psi:.2f}, for {FIELDS[shifts[0].field].noun}"
    )
    return Drift(
        summary=f"Recent applications ({recent}) {finding}.",
        applications=len(applications),
        worst_psi=shifts[0].psi,
        drifted=bool(shifted),
        shifts=tuple(shifts),
    )


def _shift(bands: Bands, values: Sequence[Scalar], currency: str | None) -> Shift:
    trained = np.array(bands.counts) / sum(bands.counts)
    counts = np.bincount([bands.band(value) for value in values], minlength=len(trained))
    # An empty band would make the index infinite, so both sides get half an application a band.
    recent, expected = (
        (side + 0.5) / (len(values) + 0.5 * len(side)) for side in (counts, trained * len(values))
    )
    terms = (recent - expected) * np.log(recent / expected)
    psi = float(terms.sum())
    # With no shift at all, PSI times the count is about chi-squared: small samples look shifted.
    freedom = len(trained) - 1
    beyond_noise = psi * len(values) > freedom + 4 * np.sqrt(2 * freedom)
    moved = int(terms.argmax())
    return Shift(
        field=bands.name,
        label=FIELDS[bands.name].label,
        applications=len(values),
        psi=round(psi, 4),
        level=next((level for line, level in _LEVELS if psi >= line and beyond_noise), "stable"),
        change=(
            f"{bands.words(moved, currency)}: "
            f"{trained[moved]:.1%} then, {counts[moved] / len(values):.1%} now"
        ),
    )
