"""Made-up books with planted risk, written as a lender's system would export them."""

import numpy as np
import pandas as pd

PRODUCTS = {"Personal Loan": (250_000, 18, (24, 48)), "Gold Loan": (100_000, 14, (6, 12))}
PRODUCTS["LAP"] = (3_000_000, 12, (84, 180))


def applicants(count, seed=0):
    """Also each one's risk, in log-odds."""
    random = np.random.default_rng(seed)
    product = random.choice(list(PRODUCTS), count, p=[0.4, 0.25, 0.35])
    ticket, rate, terms = (np.array([PRODUCTS[it][n] for it in product]) for n in range(3))
    cibil = np.where(random.random(count) < 0.1, -1, random.integers(600, 850, count))
    ltv = np.where(product == "Personal Loan", np.nan, random.integers(30, 96, count))
    frame = pd.DataFrame(
        {
            "Product": product,
            "Sourcing Channel": random.choice(["DSA", "Direct"], count),
            "Gender": random.choice(["F", "M"], count),
            "Age": random.integers(22, 60, count),
            "CIBIL Score": cibil,
            "Monthly Income": random.integers(15, 300, count) * 1000,
            "FOIR %": random.integers(10, 76, count),
            "LTV %": ltv,
            "Bounces In 6M": np.where(
                random.random(count) < 0.05, -99999, random.poisson(1, count)
            ),
            "Sanctioned Amount": (ticket * random.lognormal(0, 0.6, count)).round(-3),
            "ROI %": (rate + random.normal(0, 1, count)).round(2),
            "Tenure (Months)": terms[np.arange(count), random.integers(0, 2, count)],
        }
    )
    bounces = frame["Bounces In 6M"]
    risk = np.where(cibil < 0, 0.9, (730 - cibil) / 90) + np.nan_to_num(ltv - 62) / 25
    risk += np.where(bounces < 0, 2.2, 0.45 * bounces) + (frame["FOIR %"] - 44) / 40
    return frame, risk.to_numpy() - 3


def finished_book(count=4000):
    frame, risk = applicants(count)
    random = np.random.default_rng(1)
    bad = random.random(count) < 1 / (1 + np.exp(-risk))
    made = pd.Timestamp("2021-01-13") + pd.to_timedelta(random.integers(0, 1090, count), "D")
    lent = frame["Sanctioned Amount"]
    return frame.assign(
        **{
            "Disbursement Date": made.strftime("%Y-%m-%d"),
            "Loan Status": np.where(bad, "Written Off", "Closed"),
            "Write Off Amount": bad * lent / 2,
            "Field Visits": bad * 5 + random.integers(0, 4, count),
        }
    )


def live_book(months, count=2400):
    """A snapshot for each of the last `months` of 24, and each loan's first month in default."""
    frame, risk = applicants(count)
    random = np.random.default_rng(2)
    made = random.integers(0, 24, count)
    bad = random.random(count) < 1 / (1 + np.exp(-risk - 1))
    onset = np.where(bad, made + random.integers(4, 17, count), 99)
    ends = pd.date_range("2024-01-31", periods=24, freq="ME")
    frame["Loan Account No"] = [f"LN{n:05}" for n in range(count)]
    frame["Disbursement Date"] = (ends[made] - pd.Timedelta(days=9)).strftime("%Y-%m-%d")
    snapshots = []
    for month in range(24 - months, 24):
        dpd = np.maximum(100 + 30 * (month - onset), 0)
        seen = {"POS": frame["Sanctioned Amount"] * 0.8, "DPD": dpd}
        seen["Behaviour Score"] = 700 - dpd + random.integers(0, 50, count)
        seen["As On Date"] = f"{ends[month]:%Y-%m-%d}"
        snapshots.append(frame.assign(**seen)[made <= month])
    return pd.concat(snapshots), made, onset
