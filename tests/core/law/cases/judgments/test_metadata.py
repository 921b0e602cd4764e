import pytest

from core.law.cases.reading import judgment_from_text
from core.law.cases.reading.provisions import cited_provisions

BODY = "\n1. This appeal is against an order of the High Court of Kerala dated 02.02.2002.\n"

HEADINGS = [
    (
        """IN THE SUPREME COURT OF INDIA
        CRIMINAL APPEAL NO……….2024
        (Arising out of Special Leave Petition (Crl.)
        No. 69 of 2022)
        THE PLACEHOLDER CREDIT
        CO-OPERATIVE SOCIETY & ANR.
        … APPELLANT(S)
        VERSUS
        MOCK MOTORS … RESPONDENT(S)
        O R D E R""",
        (
            "The Placeholder Credit Co-Operative Society & Anr. v. Mock Motors",
            "Supreme Court of India",
            None,
        ),
    ),
    (
        """IN THE HIGH COURT OF KARNATAKA AT BENGALURU
        DATED THIS THE 3RD DAY OF JUNE, 2016
        BEFORE
        THE HON'BLE MR. JUSTICE EXAMPLE
        WRIT PETITION NO.101/2015 (GM-DRT)
        BETWEEN:
        1. M/S MOCK MOTORS,
        NO.4, FIRST CROSS, BENGALURU
        2. A FICTIONAL GUARANTOR
        All are residing at the same address ...PETITIONERS
        (BY SRI EXAMPLE, ADVOCATE)
        AND:
        ILLUSTRATION BANK
        LIMITED, REP. BY ITS MANAGER ...RESPONDENT
        ORDER""",
        ("M/s Mock Motors v. Illustration Bank Limited", "High Court of Karnataka", "2016-06-03"),
    ),
    (
        """* IN THE HIGH COURT OF DELHI AT NEW DELHI
        Judgment reserved on: 05.01.2019
        Judgment pronounced on: 11.02.2019
        + CRL.M.C. 41/2018 & CRL.M.A. 7/2018
        SPECIMEN TRADERS ..... Petitioner
        Through: Mr. Example, Advocate
        versus
        STATE (NCT OF DELHI) & ANR. ..... Respondents
        JUDGMENT""",
        ("Specimen Traders v. State (NCT of Delhi) & Anr.", "High Court of Delhi", "2019-02-11"),
    ),
    (
        """PETITIONER:
        UNREAL BUILDERS
        Vs.
        RESPONDENT:
        THE STATE OF BOMBAY
        DATE OF JUDGMENT15/12/1965
        JUDGMENT:""",
        ("Unreal Builders v. The State of Bombay", "Supreme Court of India", "1965-12-15"),
    ),
    (
        """Notional Housing Fin... vs Unreal Builders on 7 May, 2012
        Author: A. Example
        IN THE HIGH COURT OF JUDICATURE AT MADRAS
        A.S. No. 9 of 2010
        Notional Housing Finance Ltd. ... Appellant
        Vs.
        Unreal Builders ... Respondent
        JUDGMENT""",
        ("Notional Housing Finance Ltd. v. Unreal Builders", "High Court of Madras", "2012-05-07"),
    ),
    (
        """Pretend Steel Works and Another v Union of India
        Supreme Court of India
        28 February 1998
        Civil Appeal No. 4 of 1992
        The Judgment was delivered by: A. Example, J.""",
        (
            "Pretend Steel Works and Another v. Union of India",
            "Supreme Court of India",
            "1998-02-28",
        ),
    ),
    (
        """NATIONAL COMPANY LAW APPELLATE TRIBUNAL, PRINCIPAL BENCH, NEW DELHI
        Company Appeal (AT) (Insolvency) No. 8 of 2021
        [Arising out of the order dated 04.01.2021 passed by the National Company Law Tribunal]
        IN THE MATTER OF:
        Make-Believe Packaging LLP
        Having its office at Pune ...Appellant
        Versus
        Fictitious Foods Ltd. ...Respondent
        JUDGMENT
        (9th August, 2021)""",
        (
            "Make-Believe Packaging LLP v. Fictitious Foods Ltd.",
            "National Company Law Appellate Tribunal",
            "2021-08-09",
        ),
    ),
    (
        """2023:BHC-AS:1234
        IN THE HIGH COURT OF JUDICATURE AT BOMBAY
        WRIT PETITION NO. 55 OF 2022
        Imaginary Ceramics Pvt. Ltd. ) ...Petitioner
        V/s.
        1. Illustration Bank Ltd. )
        2. The State of Maharashtra ) ...Respondents
        CORAM : A. EXAMPLE, J.
        RESERVED ON : 2nd MARCH, 2023
        PRONOUNCED ON : 28th APRIL, 2023
        P.C.:""",
        (
            "Imaginary Ceramics Pvt. Ltd. v. Illustration Bank Ltd.",
            "High Court of Bombay",
            "2023-04-28",
        ),
    ),
    (
        """IN THE HIGH COURT OF KERALA AT ERNAKULAM
        PRESENT
        THE HONOURABLE MR. JUSTICE EXAMPLE
        MONDAY, THE 10TH DAY OF JANUARY 2022 / 20TH POUSHA, 1943
        CRL.A NO. 61 OF 2015
        AGAINST THE JUDGMENT DATED 03.03.2014 IN CC 9/2012
        APPELLANT/COMPLAINANT:
        SAMPLE VEHICLE LOANS LTD.
        REPRESENTED BY ITS MANAGER
        BY ADV. EXAMPLE
        RESPONDENTS/ACCUSED & STATE:
        1 MOCK MOTORS
        2 STATE OF KERALA
        JUDGMENT""",
        ("Sample Vehicle Loans Ltd. v. Mock Motors", "High Court of Kerala", "2022-01-10"),
    ),
    (
        """Court No. - 7
        Case :- WRIT - C No. - 310 of 2020
        Petitioner :- Dummy Textiles Ltd.
        Respondent :- Illustration Bank And 2 Others
        Counsel for Petitioner :- A. Example
        Hon'ble B. Example,J.
        Order Date :- 6.2.2020""",
        ("Dummy Textiles Ltd. v. Illustration Bank And 2 Others", None, "2020-02-06"),
    ),
]


@pytest.mark.parametrize(("heading", "expected"), HEADINGS, ids=[h[1][0] for h in HEADINGS])
def test_reads_each_courts_style_of_heading(heading, expected):
    judgment = judgment_from_text(heading + BODY, "x")
    assert (judgment.title, judgment.court, judgment.date) == expected


def test_without_a_heading_nothing_is_taken_from_the_prose():
    judgment = judgment_from_text(BODY + "2. We follow Mock Motors v. The State.", "file_42")
    assert judgment.title == "file_42"
    assert (judgment.petitioner, judgment.court, judgment.date, judgment.citation) == (None,) * 4


def test_opening_prose_that_cites_a_case_is_not_a_heading():
    text = "The High Court of Bombay quashed it on the strength of Mock Motors v. Example Ltd.\n"
    judgment = judgment_from_text(text + "The lender is aggrieved.", "x")
    assert (judgment.title, judgment.court) == ("x", None)


def test_a_date_for_compliance_is_not_the_date_of_the_judgment():
    text = BODY + "2. The sum shall be paid on or before\n31.03.2003 without fail."
    assert judgment_from_text(text, "x").date is None


def test_a_bare_section_joins_the_one_act_that_it_was_cited_with():
    cited = cited_provisions(
        "Section 138 of the Negotiable Instruments Act applies. The words of Section 138 are plain."
    )
    assert [(item.act, item.section, item.mentions) for item in cited] == [("NIA", "138", 2)]
