import pytest

REVERSAL = """IN THE SUPREME COURT OF INDIA
Teakwood Bank Limited ... Appellant
Versus
Riverbend Mills Limited ... Respondent
JUDGMENT

1. The respondent borrowed Rs. 9 lakh from the appellant and did not repay the loan.

2. The High Court observed as under:
“We hold that an entry in a balance sheet can never acknowledge a debt.”

3. We are of the view that a signed entry in a balance sheet acknowledges the debt.

4. The appeal is allowed and the judgment of the High Court is set aside.
"""


@pytest.mark.parametrize("question", ["what was held?", "who won", "summarise this"])
def test_a_judgments_file_gives_its_own_holding_and_then_the_order(about, question):
    answer = about(REVERSAL, question)
    assert [each.place for each in answer.data.excerpts] == ["Paragraph 3", "Paragraph 4"]
    assert "The lender (the petitioner's side) won" in answer.summary


def test_another_passage_may_be_anothers_words(about):
    answer = about(REVERSAL, "how much was borrowed?")
    assert "Rs. 9 lakh" in answer.data.excerpts[0].text and "counsel's" in answer.notes[-1]
