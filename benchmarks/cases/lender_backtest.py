"""The outcome vote from the lender's side, on AILA's cases that have a lender as a party."""

from collections import Counter
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.cases.quality import margin
from core.context import Context
from core.law.cases.analysis.disposition import reporter_line
from core.law.cases.analysis.lender import lender_result, speaks_of_debt
from core.law.cases.backend import Cases
from core.law.cases.provisions import no_counterparts
from core.law.cases.reading import judgment_from_text
from core.law.cases.roles import RoleLabeller
from core.law.cases.search.backtest import Backtest, recorded_backtest
from core.law.cases.search.dispute import Dispute
from core.law.cases.search.outcome import lender_vote
from core.law.cases.search.similarity import Comparison
from core.settings import HomeSettings
from core.storage.home import Home

_FIRST_VOTERS = 10


def print_lender_backtest(home: Home, aila: dict[str, str]) -> None:
    """Each case from earlier ones, on keywords. The truth is its reporter's line, if it has one."""
    labeller, read, truth = RoleLabeller(home), [], {}
    for name, whole in aila.items():
        text, reported = reporter_line(whole)
        if ("bank" in text.lower() or "cheque" in text) and speaks_of_debt(text.split(". ")):
            judgment = labeller.label(judgment_from_text(text, Path(name).stem))
            result = lender_result(judgment.but(disposition=reported or judgment.disposition))
            if result and judgment.date:
                read.append(judgment)
                truth[judgment.case_id] = result
    if len(read) <= _FIRST_VOTERS:
        return
    with (
        TemporaryDirectory(prefix="munshi-") as folder,
        closing(Home(HomeSettings(home=Path(folder), database_url=None))) as apart,
    ):
        cases = Cases(apart)
        cases.indexer.writer.store(read, "own")
        view, actual, voted = cases.views.open(), [], []
        for entry in sorted(view.entries, key=lambda entry: entry.date or "")[_FIRST_VOTERS:]:
            matter = Dispute.stored(entry, cases.judgment(entry.case_id, Context())).as_if_pending()
            earlier = np.array([(e.date or "") < (entry.date or "") for e in view.entries])
            comparison = Comparison(view, matter, None, no_counterparts, earlier)
            voted.append(lender_vote(view, comparison).winner or "")
            actual.append(truth[entry.case_id])
    right = np.array(actual) == np.array(voted)
    majority = np.array(actual) == Counter(actual).most_common(1)[0][0]
    measured = Backtest(
        corpus="Supreme Court lending judgments of AILA 2019",
        cases=len(actual),
        accuracy=round(right.mean(), 3),
        majority_accuracy=round(majority.mean(), 3),
        margin=round(margin(right.astype(float) - majority), 3),
    )
    print(f"\nFrom the lender's side. {measured.describe()}")
    if measured != recorded_backtest("lender_backtest"):
        print(f"Answers quote lender_backtest.json. This run: {measured.model_dump_json()}")
