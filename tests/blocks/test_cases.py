import pytest

from blocks import kit
from blocks.render import render
from core.context import Context
from core.law.cases.judgment import ROLES
from core.query import CaseOutcomeQuery, CaseSearchQuery, SimilarCasesQuery
from tests.support.block_rules import faults, text_of
from tests.support.judgments import CHEQUE_FACTS, DISMISSED, library

LONG = "The borrower <!channel> *pledged* gold and " + "the lender sold it without notice, " * 40
# Slack adds its own controls under an answer, and a receipt above an upload.
AROUND = {"above": [kit.note("x" * 250)], "below": [kit.note("x" * 1500)]}


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    """Long names and long sentences in every role."""
    files = {}
    for n in range(24):
        rows = [(f"{'Consolidated ' * 6}Lender {n} v. {'Amalgamated ' * 6}Borrower", "None")]
        rows += [(f"{LONG}{n} {k}.", role) for role in ROLES[:5] for k in range(5)]
        rows += [("See Section 176 of the Indian Contract Act.", "Facts"), (DISMISSED, "Decision")]
        files[f"file_{n}"] = "".join(f"{text}\t{role}\n" for text, role in rows)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MUNSHI_ENCODER", "none")
        with library(tmp_path_factory.mktemp("long"), files) as (_, opened):
            yield opened


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        (CaseSearchQuery(case_id="file_1"), "Arguments of Respondent"),
        (CaseSearchQuery(case_id="file_1", roles=("Facts", "Decision")), DISMISSED),
        (CaseSearchQuery(case_id="file_1", text="pledged gold"), "<!channel> *pledged*"),
        (CaseSearchQuery(text="pledged gold"), "4. Consolidated"),
        (CaseSearchQuery(text="pledged gold", limit=10), "6. Consolidated"),
        (CaseSearchQuery(provision=("ICA", "176")), "Section 176"),
        (CaseSearchQuery(case_name="Lender"), "Which do you mean?"),
        (CaseSearchQuery(case_id="file_99"), "no judgment called"),
        (SimilarCasesQuery(case_id="file_1"), "both cite ICA s. 176"),
        (CaseOutcomeQuery(case_id="file_1"), "More (13 left)"),
        (CaseOutcomeQuery(case_id="file_1", page=9), "20. Consolidated"),
    ],
)
def test_every_answer_fits_a_message_whole(cases, query, shown):
    answer = cases.answer(query, Context())
    blocks = render(answer, **AROUND).blocks
    assert faults(blocks) == []
    assert shown in text_of(blocks)
    assert "Shortened to fit" not in text_of(blocks)


def test_consecutive_sentences_read_as_one_paragraph(tmp_path, monkeypatch):
    monkeypatch.setenv("MUNSHI_ENCODER", "none")
    with library(tmp_path) as (_, cases):
        answer = cases.answer(CaseSearchQuery(case_id="file_1", roles=("Facts",)), Context())
    words = text_of(render(answer).blocks)
    assert " ".join(CHEQUE_FACTS) in words and "(sentences 3–5)" in words
