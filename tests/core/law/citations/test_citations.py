import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.law.citations import (
    CitationFinder,
    act_codes,
    act_name,
    find_acts,
    find_citations,
    label,
    normal_section,
    section_order,
)


def cited(text, find=find_citations):
    return "; ".join(f"{c.act} {c.section}{c.subsection or ''}" for c in find(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("s.138 NI Act", "NIA 138"),
        ("sec 138 N.I. Act", "NIA 138"),
        ("138 ni act", "NIA 138"),
        ("NIA s. 138", "NIA 138"),
        ("u/s 420 IPC", "IPC 420"),
        ("U/S.420 I.P.C.", "IPC 420"),
        ("IPC 420", "IPC 420"),
        ("ipc420", "IPC 420"),
        ("420IPC", "IPC 420"),
        ("section 13(2) SARFAESI", "SARFAESI 13(2)"),
        ("sarfaesi 13(3a) reply", "SARFAESI 13(3A)"),
        ("Sections 13(2) and (4) of the SARFAESI Act, 2002", "SARFAESI 13(2); SARFAESI 13(4)"),
        ("clause (b) of sub-section (1) of section 142 of the NI Act", "NIA 142(1)(b)"),
        ("Art. 21", "COI 21"),
        ("Articles 14, 19(1)(g) and 21", "COI 14; COI 19(1)(g); COI 21"),
        ("article 300-A of the Constitution of India", "COI 300A"),
        ("Article 137 of the Limitation Act", "LA Article 137"),
        ("article 62 of the Schedule to the Limitation Act", "LA Article 62"),
        ("limitation under article 136", "LA Article 136"),
        ("section 5 LA", "LA 5"),
        ("sections 302 and 34 r/w 120-B of the Indian Penal Code", "IPC 302; IPC 34; IPC 120B"),
        ("Section 302/34 IPC", "IPC 302; IPC 34"),
        ("Sections 147,148,149 IPC", "IPC 147; IPC 148; IPC 149"),
        ("Section 304 Part II read with Section 34, IPC", "IPC 304; IPC 34"),
        ("sections 138 to 141 NI Act", "NIA 138; NIA 139; NIA 140; NIA 141"),
        ("sections 81 to 83 (both inclusive) of the BNS", "BNS 81; BNS 82; BNS 83"),
        ("section 161 or section 145, as the case may be, of the IEA", "IEA 161; IEA 145"),
        ("section 115 and sub-sections (2) and (4) of section 309 BNS", "BNS 115; BNS 309(2)"),
        ("section 420 IPC and 138 NI Act", "IPC 420; NIA 138"),
        ("IPC 302 vs BNS 103", "IPC 302; BNS 103"),
        ("IPC 302 in BNS", "IPC 302"),
        ("BNS equivalent of section 420 IPC", "IPC 420"),
        ("u/s. 304, Part-II of IPC", "IPC 304"),
        ("504 r/w149 of I P C", "IPC 504; IPC 149"),
        ("U/SEC.439 OF\n          CR.P.C.", "CrPC 439"),
        ("Section 482 Cr. P.C.", "CrPC 482"),
        ("section 482 Cr.P.C", "CrPC 482"),
        ("section 9 C.P.C.", "CPC 9"),
        ("BNSS 482", "BNSS 482"),
        ("section 65B(4) of the Evidence Act", "IEA 65B(4)"),
        ("section 54-I IBC", "IBC 54I"),
        ("498-A", "IPC 498A"),
        ("section 498 A IPC", "IPC 498A"),
        ("498(a) ipc", "IPC 498A"),
        ("is section 420 a bailable offence", "None 420"),
        ("Order 37 Rule 2 CPC", "CPC Order 37 Rule 2"),
        ("Order XXXIX Rules 1 and 2", "CPC Order 39 Rule 1; CPC Order 39 Rule 2"),
        ("O.7 R.11(d)", "CPC Order 7 Rule 11(d)"),
        ("rule 5 of Order 38", "CPC Order 38 Rule 5"),
        ("summary suit under order 37", "CPC Order 37"),
        ("a 138 case", "NIA 138"),
        ("13(2) notice", "SARFAESI 13(2)"),
        ("is 420 bailable", "IPC 420"),
        ("section 41 a crpc", "CrPC 41A"),
        ("booked under 420", "IPC 420"),
        ("section 138", "None 138"),
        ("section 138, 15 days to pay", "None 138"),
        ("section 13 of the said Act", "None 13"),
        ("Section 13 of the Act", "None 13"),
        ("section 9999 IPC", "IPC 9999"),
        ("punishment under section ३०२ IPC", "IPC 302"),
        ("section 138 proviso (b) NI Act", "NIA 138proviso (b)"),
        ("section 34 of the Arbitration and Conciliation Act, 1996", "ACA 34"),
        ("section 2 of the Companies Act, 2013", "CA 2"),
        ("s. 20 NDPS", "NDPSA1985 20"),
        ("Section 4 of the Bankers' Books Evidence Act", "BBEA 4"),
        ("Regulation 12 of the IBC CIRP Regulations", "CIRP 12"),
        ("rule 8(6) of the SARFAESI Rules", "SIER 8(6)"),
        ("para 2.1.2 of the IRAC norms", "IRAC 2.1.2"),
    ],
)
def test_usual_forms(text, expected):
    assert cited(text) == expected


@pytest.mark.parametrize(
    ("text", "law"),
    [
        ("section 34 of the Arbitration Act, 1940", "Arbitration"),
        ("section 2 of the Companies Act, 1956", "Companies Act, 1956"),
        ("Income Tax Act section 138", "Income Tax Act"),
        ("section 34 of the Maharashtra Stamp Act", "Maharashtra"),
        ("section 12 of the Consumer Protection Act, 1986", "Consumer"),
        ("section 342 of the Code of Criminal Procedure, 1898", "Code of Criminal"),
        ("Section 4 of the L.A. Act", "L.A. Act"),
        ("section 21 of the NIA Act", "NIA Act"),
        ("Article 5 of the Agreement", "Agreement"),
        ("Article 12 of the India-Mauritius treaty", "India"),
    ],
)
def test_a_section_of_another_law_is_not_credited_to_a_known_act(text, law):
    (citation,) = find_citations(text)
    assert not citation.known
    assert citation.act.startswith(law)


@pytest.mark.parametrize(
    "text",
    [
        "default rate in LA 36 months",
        "loans under 420",
        "Rs. 138 is due",
        "the borrower's 2 loans",
        "SARFAESI 60 day notice",
        "top 3 IPC sections on fraud",
        "show 5 cases",
        "Article No.1 was stained",
        "sub-section 2 applies",
        "the order I passed",
        "the Indian Penal Code (45 of 1860)",
        "under the IPC. 12. The appellant left",
        "grade B 10k loan",
    ],
)
def test_other_numbers_are_not_citations(text):
    assert cited(text) == ""


def test_a_span_covers_the_whole_citation():
    text = "what does section 138 of the NI Act say"
    (citation,) = find_citations(text)
    assert text[citation.start : citation.end] == "section 138 of the NI Act"


def test_every_act_is_found_by_its_title_and_its_label():
    for code in act_codes():
        assert [mention.act for mention in find_acts(f"under the {act_name(code)}.")] == [code]
        assert cited(label(code, "12")) == f"{code} 12"


@pytest.mark.parametrize(
    ("text", "meanings"),
    [
        ("section 2 of the Companies Act", {"CA", "Companies Act, 1956"}),
        ("section 43a it act", {"ITA", "ITA1961"}),
        ("regulation 12 of the IBC regulations", {"CIRP", "LPR"}),
    ],
)
def test_a_citation_that_could_mean_two_laws_resolves_to_neither(text, meanings):
    (citation,) = find_citations(text)
    assert (citation.known, set(citation.candidates)) == (False, meanings)


def test_ordinary_words_are_not_acts():
    assert not find_acts("loans in LA, the constitution of a tribunal, a Constitution Bench")


def test_a_finder_learns_further_acts():
    finder = CitationFinder({"ACA": "Arbitration and Conciliation Act, 1996"})
    assert cited("section 34 of the arbitration act", finder.citations) == "ACA 34"
    assert cited("s. 9 ACA", finder.citations) == "ACA 9"
    assert [mention.act for mention in finder.acts("Arbitration & Conciliation Act")] == ["ACA"]


def test_numbers_have_one_spelling_and_sort_as_in_an_act():
    written = ["order xxxvii, rule 2", "239 A A", "54-I", "9", "54"]
    ordered = sorted(map(normal_section, written), key=section_order)
    assert ordered == ["9", "54", "54I", "239AA", "Order 37 Rule 2"]


WORDS = ["section", "s.", "Art.", "IPC", "of the", "Act", "138", "(2)", "-A", ",", "to", "Order"]


@given(st.lists(st.sampled_from([*WORDS, "Rule", "XL", " ", " "]) | st.text(max_size=3)))
def test_spans_lie_inside_any_text(words):
    text = " ".join(words)
    assert all(0 <= c.start <= c.end <= len(text) for c in find_citations(text))
