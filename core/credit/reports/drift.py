"""The population stability index of recent applications against the training data."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from core.credit.application.table import ApplicationTable
from core.credit.model.card import Drift, Shift
from core.credit.model.fields import Field
from core.credit.training.bands import FieldBands
from core.credit.training.registry import ModelVersion
from core.credit.training.statistics import psi_level, psi_terms
from core.query import Scalar
from core.text.prose import listed

RECENT_DAYS = 90
MOST_APPLICATIONS = 20_000
FEWEST = 50


def measure_drift(version: ModelVersion, applications: Sequence[Mapping[str, Scalar]]) -> Drift:
    table, fields = ApplicationTable.of(version.model, applications), version.model.known
    shifts = []
    for name, bands in version.reference.bands.items():
        if name in table.columns and (now := bands.count(table.columns[name])).sum() >= FEWEST:
            then = np.array(bands.counts)
            shifts.append(shift(fields[name], bands, then, now, version.card.book.currency))
    recent = f"{len(applications):,} from the last {RECENT_DAYS} days"
    if not shifts:
        return Drift(
            summary=f"Drift needs {FEWEST} applications with the same field. I have {recent}.",
            applications=len(applications),
        )
    shifts.sort(key=lambda it: -it.psi)
    shifted = [f"{fields[s.field].noun} (PSI {s.psi:.2f})" for s in shifts if s.level == "shifted"]
    finding = (
        f"have shifted from the training data in {listed(shifted, most=4)}"
        if shifted
        else "show no large shift from the training data. "
        f"The highest PSI is {shifts[0].psi:.2f}, for {fields[shifts[0].field].noun}"
    )
    return Drift(
        summary=f"Recent applications ({recent}) {finding}.",
        applications=len(applications),
        worst_psi=shifts[0].psi,
        drifted=bool(shifted),
        shifts=tuple(shifts),
    )


def shift(
    field: Field,
    bands: FieldBands,
    then: NDArray[np.intp],
    now: NDArray[np.intp],
    currency: str | None,
) -> Shift:
    terms = psi_terms(then, now)
    moved = int(terms.argmax())
    return Shift(
        field=field.name,
        label=field.label,
        applications=int(now.sum()),
        psi=round(float(terms.sum()), 4),
        level=psi_level(then, now),
        change=(
            f"{bands.words(moved, field, currency)}: "
            f"{then[moved] / then.sum():.1%} then, {now[moved] / now.sum():.1%} now"
        ),
    )
