import pytest

from core.law.cases.analysis.brief import order_positions
from core.law.cases.analysis.findings import with_findings
from core.law.cases.judgment import Judgment, Sentence
from core.law.cases.reading import judgment_from_text
from core.law.cases.reading.precedents import cited_cases
from core.law.cases.reading.provisions import cited_provisions

REVERSAL = [
    (
        "1",
        "Facts",
        "The respondent borrowed Rs. 9 lakh from the appellant and did not repay the loan.",
    ),
    ("2", "Issue", "The question is whether an entry in a balance sheet acknowledges the debt."),
    ("3", "Reasoning", "The High Court observed as under:"),
    (
        "3",
        "Reasoning",
        "“14. We hold that an entry in a balance sheet can never acknowledge a debt.",
    ),
    ("3", "Reasoning", "In our opinion the suit of the bank is therefore barred by limitation.”"),
    (
        "4",
        "Reasoning",
        "Counsel submitted that the High Court was right and the debt is thus barred.",
    ),
    (
        "5",
        "Reasoning",
        "We are of the view that a signed entry in a balance sheet acknowledges the debt.",
    ),
    ("6", "Decision", "The appeal is allowed and the judgment of the High Court is set aside."),
    ("6", "Reasoning", "The sum deposited shall be paid out within four weeks."),
    ("6", "Decision", "There will be no order as to costs."),
]


def judgment(rows, petitioner="Teakwood Bank Limited", respondent="Riverbend Mills", **fields):
    sentences = [
        Sentence(paragraph=number, role=role, text=text, labelled_by="person")
        for number, role, text in rows
    ]
    return with_findings(
        Judgment(
            case_id="x",
            title="x",
            petitioner=petitioner,
            respondent=respondent,
            sentences=sentences,
            **fields,
        )
    )


def test_the_holding_is_the_courts_own_and_not_the_passage_that_it_reversed():
    found = judgment(REVERSAL)
    assert [at for at, s in enumerate(found.sentences) if s.quoted] == [3, 4]
    assert found.holdings == (6,)
    assert order_positions(found) == [7, 8, 9]
    assert (found.lender_side, found.lender_result) == ("petitioner", "won")


@pytest.mark.parametrize(
    "said",
    [
        "Ms Rao would submit that the entry admits the debt, so the order cannot be sustained.",
        "He pointed out that the balance sheet therefore cannot acknowledge the debt at all.",
        "This Court in Asha Rao v. Tide Bank held that a court is not justified in reading a debt "
        "into a balance sheet.",
        "Provided that no entry in a balance sheet must be taken to acknowledge a debt.",
        "I find that an entry in a balance sheet cannot acknowledge the debt of the bank.",
    ],
)
def test_unmarked_words_of_another_are_not_the_holding(said):
    bench = [("5", "Reasoning", "We have read it."), ("5", "Reasoning", "We agree.")]
    rows = [*REVERSAL[:7], *bench, ("5A", "Reasoning", said), *REVERSAL[7:]]
    assert judgment(rows).holdings == (6,)


def test_a_headnote_is_not_the_holding():
    headnote = [
        (None, "Reasoning", "Headnotes"),
        (None, "Reasoning", "Held: We hold that a balance sheet must acknowledge the debt in it."),
        (None, "Reasoning", "The Judgment of the Court was delivered by"),
    ]
    assert judgment(headnote + REVERSAL).holdings == (9,)


@pytest.mark.parametrize(
    "marked",
    [
        [
            "1 It was held:",
            '1>"8. A notice is needed.',
            '1>It must be "in writing".',
            '1>None was sent."',
            "1 We agree.",
        ],
        [
            "1 It was held:",
            "1>“8. A notice is needed.",
            "1>“9. None was sent.”",
            "1 That is so here.",
        ],
        ["1 Clause 4 reads as under:", "1>The borrower shall insure the looms.", "2 They burned."],
        ["1 The Tribunal observed:", "1>The claim is stale.", "1 We are unable to agree."],
        [
            "1 It was held:",
            "1>“A notice is needed.",
            "1>None was sent.",
            "2 Here one was.",
            "2 It said:",
            "2>“Pay now.”",
        ],
        ["1 It was held:", "1>`A notice is needed.", "1>None was sent.'", "1 The suit failed."],
        ["1 It was held:", "1>“A notice is needed.", "2>None was sent.”", "3 The suit failed."],
        ["1 We summarise our conclusions as under:", "1 (a) A notice is needed."],
        [
            "1 The word “drawer” means the maker of the cheque, and nobody else.",
            '1 A 6" pipe burst.',
            "1 It leaked.",
        ],
    ],
)
def test_quoted_passages(marked):
    found = judgment([(line[0], "Reasoning", line[2:]) for line in marked])
    assert [s.quoted for s in found.sentences] == [line[1] == ">" for line in marked]


@pytest.mark.parametrize(
    ("parties", "facts", "order", "result"),
    [
        (
            ("A. Rao", "B. Shah"),
            "The plaintiff took a loan from the appellant (defendant).",
            "The appeal is allowed.",
            "won",
        ),
        (
            ("Tide Bank", "A. Rao"),
            "The loan was not repaid.",
            "We see no ground to interfere.",
            "lost",
        ),
        (
            ("A. Rao", "Tide Finance Ltd."),
            "The loan was not repaid.",
            "The appeal is dismissed.",
            "won",
        ),
        (
            ("A. Rao", "B. Shah"),
            "The appellant-accused issued a cheque, which was dishonoured.",
            "The appeal is allowed.",
            "lost",
        ),
        (
            ("Asha Rao", "Bela Shah"),
            "Asha Rao filed a complaint when the cheque was dishonoured.",
            "The appeal is allowed.",
            "won",
        ),
        (
            ("Tide Bank", "A. Rao"),
            "The loan was not repaid.",
            "The appeal is partly allowed.",
            "mixed",
        ),
        (
            ("Tide Bank", "A. Rao"),
            "The loan was not repaid.",
            "The appeal is allowed. We do not propose to remand the matter.",
            "won",
        ),
        (
            ("A. Rao", "Tide Bank"),
            "The clerk was removed for misconduct.",
            "The appeal is allowed.",
            None,
        ),
        (
            ("A. Rao", "State of Kerala"),
            "The appellant borrowed money and took a loan.",
            "The appeal is allowed.",
            None,
        ),
    ],
)
def test_the_lenders_result(parties, facts, order, result):
    rows = [("1", "Facts", facts), ("2", "Decision", order)]
    assert judgment(rows, *parties).lender_result == result


MAGISTRATE = (
    "IN THE COURT OF THE JUDICIAL MAGISTRATE, PUNE\n{} ... Complainant\nVersus\n{} ... Accused"
)
DRT = "DEBTS RECOVERY TRIBUNAL-I, PUNE\n{} ... Applicant\nVersus\n{} ... Defendant"
NCLT = "NATIONAL COMPANY LAW TRIBUNAL\n{} ... Financial Creditor\nVersus\n{} ... Corporate Debtor"
HIGH = "HIGH COURT OF DELHI\n+ W.P.(C) 1/2024 (FOR\nSTAY)\n{} ...Petitioner\nversus\n{}"


@pytest.mark.parametrize(
    ("heading", "order", "expected"),
    [
        (
            MAGISTRATE,
            "The appellant in that ruling was a surety. The accused is acquitted.",
            ("trial_verdict", "lost"),
        ),
        (MAGISTRATE, "The accused is found guilty and is convicted.", ("trial_verdict", "won")),
        (MAGISTRATE, "The accused is found not guilty.", ("trial_verdict", "lost")),
        (DRT, "The O.A. is allowed with costs.", ("allowed", "won")),
        (DRT, "Let a Recovery Certificate be issued.", ("allowed", "won")),
        (DRT, "The S.A. is dismissed.", ("dismissed", "lost")),
        (NCLT, "The petition is admitted. A moratorium is declared.", ("allowed", "won")),
        (NCLT, "C.P. (IB) No. 4 of 2023 is rejected.", ("dismissed", "lost")),
        (HIGH, "The petition is admitted. List it in March.", ("unclear", None)),
    ],
)
def test_orders_of_tribunals_and_magistrates(heading, order, expected):
    text = heading.format("Teakwood Bank Limited", "Riverbend Mills Limited")
    read = judgment_from_text(
        f"{text}\nORDER\n\n1. A cheque for the loan was dishonoured.\n\n2. {order}", "x"
    )
    roles = ["None", "Facts", *["Decision"] * len(read.sentences)]
    found = with_findings(
        read.but(
            sentences=[
                s.but(role=r, labelled_by="person")
                for s, r in zip(read.sentences, roles, strict=False)
            ]
        )
    )
    assert (found.disposition, found.lender_result) == expected
    assert found.title == "Teakwood Bank Limited v. Riverbend Mills Limited"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "This Court in Oak & Co. v. State of U.P., (2001) 2 SCC 10, held so.",
            [("Oak & Co. v. State of U.P.", "(2001) 2 SCC 10")],
        ),
        (
            "It is settled. See Elm Bank Ltd. vs. A.B. Rao and Others reported in AIR 1990 SC 5.",
            [("Elm Bank Ltd. v. A.B. Rao and Others", "AIR 1990 SC 5")],
        ),
        (
            "In the case of Bank of Fir versus Ash Mills it was so. "
            "Bank of Fir v. Ash Mills [2019] 3 S.C.R. 8 binds us.",
            [("Bank of Fir v. Ash Mills", "[2019] 3 S.C.R. 8")],
        ),
        (
            "It cites Oak Mills v. Elm Bank and Fir Mills v. Ash Bank.",
            [("Oak Mills v. Elm Bank", None), ("Fir Mills v. Ash Bank", None)],
        ),
        (
            "It was said in In re Pine Traders, 2021 SCC OnLine SC 325.",
            [("In re Pine Traders", "2021 SCC OnLine SC 325")],
        ),
        ("Mr. K. V. Rao read Chapter V of the Act in Teak Bank v. Reed Mills.", []),
    ],
)
def test_cited_cases(text, expected):
    assert [(p.title, p.citation) for p in cited_cases(text, "Teak Bank v. Reed Mills")] == expected


def test_a_treatys_articles_are_not_the_constitutions():
    treaty = "It relies on Article 12 of the DTAA. We find that Article 12 does not apply."
    assert "COI" not in {provision.act for provision in cited_provisions(treaty)}
    both = cited_provisions(f"{treaty} This is a petition under Article 226 of the Constitution.")
    assert [provision.section for provision in both if provision.act == "COI"] == ["226"]
