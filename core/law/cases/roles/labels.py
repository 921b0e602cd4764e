"""The model learns BUILD's thirteen labels, and their chances are summed into the seven roles."""

import numpy as np

from core.law.cases.judgment import ROLES
from core.law.cases.reading.labelled import role_named
from core.query import Role

LABELS = (
    *("FAC", "RLC", "ISSUE", "ARG_PETITIONER", "ARG_RESPONDENT"),
    *("ANALYSIS", "STA", "PRE_RELIED", "PRE_NOT_RELIED", "RATIO", "RPC", "PREAMBLE", "NONE"),
)
PREAMBLE = LABELS.index("PREAMBLE")
NONE = ROLES.index("None")
TO_ROLES = np.array(
    [[role_named(label) == role for role in ROLES] for label in LABELS], dtype=np.float32
)


def label_of(role: Role) -> str:
    """The commonest label of a role, for text that has only roles."""
    return next(label for label in LABELS if role_named(label) == role)
