"""All that is worked out from a judgment's sentences and their roles."""

from core.law.cases.analysis.disposition import with_disposition
from core.law.cases.analysis.holdings import holdings
from core.law.cases.analysis.lender import lender_result, lender_side
from core.law.cases.analysis.voices import quoted_positions
from core.law.cases.judgment import Judgment


def with_findings(judgment: Judgment) -> Judgment:
    """With its quoted passages, disposition, holdings and the lender's result."""
    quoted = quoted_positions(judgment.sentences)
    sentences = tuple(s.but(quoted=at in quoted) for at, s in enumerate(judgment.sentences))
    judgment = with_disposition(judgment.but(sentences=sentences))
    judgment = judgment.but(holdings=holdings(judgment), lender_side=lender_side(judgment))
    return judgment.but(lender_result=lender_result(judgment))
