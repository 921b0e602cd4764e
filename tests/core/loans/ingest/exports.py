"""A small live book, and the ways in which lenders export one."""

import pandas as pd

ENDS = ("2026-04-30", "2026-05-31", "2026-06-30")
FACTS = pd.DataFrame(
    {
        "Loan No": [f"L{n}" for n in range(1, 7)],
        "Customer ID": ["C1", "C2", "C3", "C4", "C4", "C6"],
        "Branch": ["Pune", "Pune", "Pune", "Kochi", "Kochi", "Kochi"],
        "Disbursed Amount": [1000.0, 2000, 3000, 4000, 5000, 6000],
        "Disbursal Date": ["2025-01-15"] * 5 + ["2026-05-20"],
    }
)
HISTORY = pd.DataFrame(
    [
        *[("L1", end, pos, 0) for end, pos in zip(ENDS, (900.0, 800, 700), strict=True)],
        *[("L2", end, 1500, dpd) for end, dpd in zip(ENDS, (10, 41, 71), strict=True)],
        ("L3", ENDS[0], 100, 0),
        *[("L4", end, 3000, dpd) for end, dpd in zip(ENDS, (80, 111, 20), strict=True)],
        *[("L5", end, 4000, 0) for end in ENDS],
        *[("L6", end, 6000, 0) for end in ENDS[1:]],
    ],
    columns=["Loan No", "As On Date", "POS", "DPD"],
)
LONG = HISTORY.merge(FACTS)
BALANCES = sorted(HISTORY.itertuples(index=False, name=None))


def csv(frame):
    return frame.to_csv(index=False)


def month(end, frame=LONG):
    return frame[frame["As On Date"] == end].drop(columns="As On Date")


def balances(loaded):
    panel = loaded.panel.astype({"as_of": str})
    return sorted(panel[["loan_id", "as_of", "outstanding", "dpd"]].itertuples(False, None))
