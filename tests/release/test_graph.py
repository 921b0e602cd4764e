"""The graph's documented names, on a book, Acts and judgments that between them use all."""

import shutil

import pyoxigraph
import pytest

from tests.release.helpers import Installation, near

EX = "http://example.org/loan#"
HEADER = (
    "loan_amnt,term,int_rate,grade,sub_grade,purpose,home_ownership,addr_state,issue_d,emp_length,"
    "verification_status,annual_inc,dti,fico,branch,loan_status,total_pymnt,total_rec_prncp,"
    "recoveries\n"
)
LOANS = (
    "10000,36,10,A,A1,car,RENT,TX,2020-01-15,2,Verified,50000,10,720,Pune,Fully Paid,"
    "12000,10000,0\n"
    "30000,36,14,A,A2,car,OWN,TX,2021-01-15,3,Verified,70000,20,680,Pune,Charged Off,"
    "12000,10000,0\n"
)
MURDER = "Whoever commits murder shall be punished with death or imprisonment for life."
EVIDENCE = {
    "Facts admitted": "No fact need be proved which the parties agree to admit at the hearing.",
    "Oral evidence": "Oral evidence must be direct, and come from a witness who saw or heard it.",
    "Primary evidence": "Primary evidence means the document itself, produced for inspection.",
}
ACTS = {
    "Bharatiya Nyaya Sanhita, 2023": {
        "103 - Punishment for murder": MURDER,
        "104 - Murder by a life convict": "A life convict is punished as under section 103.",
    },
    "Indian Penal Code, 1860": {"302 - Punishment for murder": MURDER},
    "Bharatiya Sakshya Adhiniyam, 2023": {
        f"{n} - {title}": EVIDENCE[title] for n, title in zip((53, 55, 57), EVIDENCE, strict=True)
    },
    "Indian Evidence Act, 1872": {
        f"{n} - {title}": EVIDENCE[title] for n, title in zip((58, 60, 62), EVIDENCE, strict=True)
    },
}
JUDGMENT = """\
2024 INSC 999
IN THE SUPREME COURT OF INDIA
Criminal Appeal No. 7 of 2024
Rosewood Traders ... Appellant
Versus
State of Goa ... Respondent
Decided on: 5 August 2024

JUDGMENT

1. The appellant was convicted under Section 103 of the Bharatiya Nyaya Sanhita, 2023.

2. We follow Teakwood Bank Limited v. Riverbend Mills Private Limited (2023).

3. The appeal is dismissed.
"""


@pytest.fixture(scope="module")
def loaded(release_files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("graph")
    installation = Installation(shutil.copytree(release_files / "home", folder / "home"))
    (folder / "book.csv").write_text(HEADER + LOANS * 20)
    (folder / "rosewood.txt").write_text(JUDGMENT)
    (folder / "acts").mkdir()
    for number, (title, sections) in enumerate(ACTS.items()):
        body = "".join(f"## Section {head}\n\n{text}\n\n" for head, text in sections.items())
        (folder / "acts" / f"{number}.md").write_text(f"---\ntitle: {title}\n---\n\n{body}")
    for pack, name in [("loans", "book.csv"), ("statutes", "acts"), ("cases", "rosewood.txt")]:
        installation.run("load", pack, folder / name)
    return installation


@pytest.fixture(scope="module")
def graph(loaded):
    store = pyoxigraph.Store()
    store.load(loaded.run("turtle").encode(), format=pyoxigraph.RdfFormat.TURTLE)
    return store


def holds(graph, pattern):
    prefixes = f"PREFIX ex: <{EX}> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>"
    return bool(graph.query(f"{prefixes} ASK {{ {pattern} }}"))


@pytest.mark.parametrize(
    "pattern",
    [
        'ex:Cohort_all a ex:Cohort; ex:cohortType "all"',
        'ex:Cohort_grade_A a ex:Cohort; ex:cohortType "grade"; ex:grade "A"',
        'ex:Cohort_grade_A_term_36 ex:cohortType "grade_term"; ex:grade "A"; ex:term 36',
        "ex:Cohort_grade_A_term_36 ex:broader ex:Cohort_grade_A, ex:Cohort_term_36",
        "ex:Cohort_all ex:narrower ex:Cohort_grade_A",
        'ex:Cohort_grade_A ex:hasSubGrade [ ex:cohortType "sub_grade"; ex:subGrade "A1" ]',
        '[] ex:cohortType "year"; ex:year 2020; ex:nextPeriod/ex:year 2021',
        '[] ex:month "2020-01"; ex:broader [ ex:quarter "2020-Q1"; ex:broader/ex:year 2020 ]',
        '[] ex:cohortType "home_ownership"; ex:homeOwnership "RENT"',
        '[] ex:cohortType "purpose"; ex:purpose "car"',
        '[] ex:cohortType "state"; ex:state "TX"',
        '[] ex:cohortType "status"; ex:loanStatus "Charged Off"',
        '[] ex:cohortType "emp_length"; ex:empLength 2',
        '[] ex:cohortType "verification"; ex:verification "Verified"',
        '[] ex:cohortType "income_band"; ex:incomeBand []',
        '[] ex:cohortType "amount_band"; ex:amountBand []',
        '[] ex:cohortType "dti_band"; ex:dtiBand []',
        '[] ex:cohortType "rate_band"; ex:rateBand []',
        '[] ex:cohortType "fico_band"; ex:ficoBand []',
        '[] ex:cohortType "branch"; ex:byBranch "Pune"',
        "ex:Cohort_grade_A ex:avgIncomeError []; ex:avgLoanAmountError []; ex:avgDTIError []",
        "ex:Cohort_grade_A ex:avgInterestRateError []; ex:weightedDefaultRateError []",
        "ex:Cohort_grade_A ex:lossRateError []; ex:netReturnError []",
        'ex:Act_BNS a ex:Act; rdfs:label []; ex:code "BNS"; ex:inForce true',
        "ex:Act_BNS ex:replaces ex:Act_IPC. ex:Act_IPC ex:replacedBy ex:Act_BNS; ex:inForce false",
        'ex:Provision_BNS_103 a ex:Provision; rdfs:label []; ex:act "BNS"; ex:section "103"',
        'ex:Provision_BNS_103 ex:title "Punishment for murder"; ex:inAct ex:Act_BNS',
        "ex:Provision_BNS_103 ex:inForce true; ex:replaces ex:Provision_IPC_302",
        "ex:Provision_IPC_302 ex:replacedBy ex:Provision_BNS_103",
        "ex:Provision_BNS_104 ex:refersTo ex:Provision_BNS_103",
        "ex:Provision_BSA_53 ex:inferredToReplace ex:Provision_IEA_58",
        'ex:Case_teakwood ex:caseId "teakwood"; ex:title []; ex:court "High Court of Bombay"',
        'ex:Case_teakwood ex:date []; ex:year 2023; ex:disposition "allowed"',
        "ex:Case_rosewood ex:citation []; ex:cites ex:Provision_BNS_103",
        "ex:Case_rosewood ex:citesCase ex:Case_teakwood",
    ],
)
def test_a_documented_name_is_in_the_graph(graph, pattern):
    assert holds(graph, pattern)


def test_the_graph_leaves_out_the_private_upload(graph):
    assert not holds(graph, '?s ?p ?o FILTER CONTAINS(STR(?o), "Sandalwood")')


def test_a_cohort_has_its_figures_in_the_documented_units(loaded):
    figures = {
        "loanCount": 40,
        "finishedCount": 40,
        "defaultCount": 20,
        "totalAmount": 800_000,
        "defaultRate": 0.5,
        "weightedDefaultRate": 0.75,
        "lossRate": 0.5,
        "netReturn": -0.4,
        "avgInterestRate": 12,
        "avgDTI": 15,
        "avgLoanAmount": 20_000,
        "avgIncome": 60_000,
    }
    pattern = "; ".join(f"ex:{name} ?{name}" for name in figures)
    assert loaded.select(f"SELECT * {{ ex:Cohort_grade_A {pattern} }}") == [near(figures)]


def test_sparql_reads_standard_input_and_has_its_prefixes(loaded):
    query = """SELECT ?n {
        ex:Cohort_all rdf:type ex:Cohort; ex:totalAmount ?total
        OPTIONAL { ex:Cohort_all rdfs:label|owl:sameAs|skos:note|dcterms:title ?other }
        BIND (xsd:integer(?total / 1000) AS ?n)
    }"""
    assert "800" in loaded.run("sparql", "-", stdin=query)
