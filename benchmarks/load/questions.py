"""A day's questions from both desks, about the sample lender and the public law."""

import random

_MEASURES = ("PAR30", "GNPA %", "outstanding", "collection efficiency", "average ticket size")
_GROUPS = ("branch", "product", "channel", "CIBIL band", "state")
_MONTHS = ("March", "April", "May", "June", "July", "August", "September")
_ANALYSES = ("roll rates", "vintage curves", "ECL by stage", "why did PAR30 rise?", "PAR30 trend")
_TOPICS = (
    "cheque dishonour",
    "liability of a guarantor",
    "criminal breach of trust",
    "auction of secured assets",
    "acknowledgment of debt",
    "forgery of documents",
    "anticipatory bail",
)


class Questions:
    """Seeded and varied, so that no cache can answer for the work."""

    def __init__(self, loan_ids: tuple[str, ...]) -> None:
        self._random = random.Random(0)
        self._loan_ids = loan_ids

    def loan(self) -> str:
        pick, lakhs = self._random.choice, self._random.randrange(1, 15)
        slices = ("", f" as on {pick(_MONTHS)} 2026", f" for loans over {lakhs} lakh")
        return f"{pick(_MEASURES)} by {pick(_GROUPS)}{pick(slices)}"

    def analysis(self) -> str:
        return self._random.choice(_ANALYSES)

    def credit(self) -> str:
        lakhs, score, income = (
            self._random.randrange(*it) for it in ((1, 9), (640, 820), (30, 150))
        )
        return (
            f"score a loan of {lakhs} lakh for 36 months, CIBIL {score}, monthly income {income}k"
        )

    def legal(self) -> str:
        topic, other = self._random.sample(_TOPICS, 2)
        facts = f"The bank alleges {topic} over Rs. {self._random.randrange(10**6)}, and {other}."
        kinds = (
            f"what does the law say about {topic}",
            f"what is the penalty for {topic}",
            f"judgments on {topic}",
            f"cases similar to: {facts}",
            f"likely outcome of: {facts}",
        )
        return self._random.choice(kinds)

    def recovery(self) -> str:
        day = f"{self._random.randrange(1, 29)} {self._random.choice(_MONTHS)} 2026"
        kinds = (
            f"cheque return memo received on {day}, last date for the notice?",
            f"default on {day}, when does limitation expire?",
            f"what can we do about {self._random.choice(self._loan_ids)}?",
            f"accounts that become time-barred in the next {self._random.randrange(3, 25)} months",
        )
        return self._random.choice(kinds)

    def mixed(self) -> str:
        kinds = (self.loan, self.analysis, self.credit, self.legal, self.recovery)
        return self._random.choices(kinds, (40, 5, 20, 20, 15))[0]()
