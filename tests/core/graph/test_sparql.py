import io
import socket

import pytest
import rdflib

from benchmarks.loans.finished import sample_loans
from blocks.render import render
from core.graph.backend import KnowledgeGraph
from core.graph.namespace import EX
from core.graph.settings import SparqlSettings
from core.query import SparqlQuery
from core.services.backends import Backends
from core.settings import HomeSettings
from core.storage.home import Home
from tests.support.block_rules import faults, text_of
from tests.support.cli import munshi
from tests.support.loans import OWN, counted_book

EVERYTHING = "SELECT * { ?s ?p ?o }"
BOOK = sample_loans(400).drop(columns=["emp_length", "verification_status"])


@pytest.fixture(scope="module")
def backends(tmp_path_factory):
    backends = Backends(Home(HomeSettings(home=tmp_path_factory.mktemp("graph"))))
    backends.loans.replace(BOOK, OWN)
    return backends


def ask(backends, sparql, **settings):
    return KnowledgeGraph(
        backends.home.generations, backends.graph_sources(), SparqlSettings(**settings)
    ).answer(SparqlQuery(sparql=sparql))


def values(backends, sparql):
    return [cell for row in ask(backends, sparql).data.rows for cell in row.values()]


def test_a_cohort_has_the_documented_properties(backends):
    rows = ask(backends, "SELECT ?p ?o { ex:Cohort_grade_A ?p ?o }").data.rows
    found = {row["p"]: row["o"] for row in rows}
    grade = BOOK[BOOK["grade"] == "A"]
    expected = {
        "rdf:type": "ex:Cohort",
        "ex:cohortType": "grade",
        "ex:grade": "A",
        "ex:loanCount": len(grade),
        "ex:defaultRate": (grade["loan_status"] == "Charged Off").mean(),
        "ex:avgInterestRate": grade["int_rate"].mean(),
        "ex:avgLoanAmount": grade["loan_amnt"].mean(),
        "ex:avgDTI": grade["dti"].mean(),
        "ex:avgIncome": grade["annual_inc"].mean(),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("kind", "key"),
    [
        ("term", "term"),
        ("purpose", "purpose"),
        ("home_ownership", "homeOwnership"),
        ("income_band", "incomeBand"),
        ("state", "state"),
        ("status", "loanStatus"),
    ],
)
def test_each_type_covers_the_book(backends, kind, key):
    pattern = f'?c a ex:Cohort; ex:cohortType "{kind}"; ex:{key} ?key; ex:loanCount ?n'
    assert values(backends, f"SELECT (SUM(?n) AS ?loans) {{ {pattern} }}") == [len(BOOK)]


@pytest.mark.parametrize(
    ("path", "ends"),
    [
        ("grade_A_term_36 ex:broader", ["grade_A", "term_36"]),
        ("grade_A_term_36 ^ex:narrower", ["grade_A", "term_36"]),
        ("grade_A ex:hasSubGrade", [f"sub_grade_A{n}" for n in range(1, 6)]),
        ("month_2011-07 ex:broader+", ["all", "quarter_2011-Q3", "year_2011"]),
        ("month_2010-12 ex:nextPeriod", ["month_2011-01"]),
        ("grade_B_year_2009 ex:nextPeriod+", ["grade_B_year_2010", "grade_B_year_2011"]),
    ],
)
def test_edges(backends, path, ends):
    found = values(backends, f"SELECT DISTINCT ?end {{ ex:Cohort_{path} ?end }} ORDER BY ?end")
    assert found == [f"ex:Cohort_{end}" for end in ends]


@pytest.fixture
def listener():
    """A socket of this test's own, to show that nothing connects."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield f"http://127.0.0.1:{server.getsockname()[1]}/"
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    "sparql",
    [
        "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
        "ASK { ?s ?p ?o.sErViCe#\n SILENT<URL>{} }",
        "SELECT * { SERVICESILENT<URL>{} }",
        "SELECT * { SERV\\u0049CE <URL> {} }",
        "SELECT * { \\U00000053ERVICE <URL> {} }",
        "PREFIX : <URL> PREFIX service: <URL> SELECT * { service:x {} }",
        "SELECT * { FILTER(1<2)SERVICE#>\n<URL>{} }",
        "SELECT * { BIND(<URL> AS ?u) FILTER EXISTS { ?s ?p trueSERVICE?u{} } }",
        "SELECT * FROM <URL> { ?s ?p ?o }",
        "SELECT * FROM NAMED <FILE> { GRAPH ?g { ?s ?p ?o } }",
        "LOAD <URL>",
        "LOAD <FILE>",
        "INSERT DATA { ex:a ex:b ex:c }",
        "DELETE WHERE { ?s ?p ?o }",
        "SELECT * {} ; DROP ALL",
    ],
)
def test_nothing_writes_or_reaches_out(backends, listener, tmp_path, sparql):
    file = (tmp_path / "other.ttl").as_uri()
    answer = ask(backends, sparql.replace("URL", listener).replace("FILE", file))
    assert answer.status == "unsupported"
    assert "is not allowed" in answer.summary


def test_forbidden_words_are_fine_as_names_and_text(backends):
    sparql = 'SELECT ?service ?Service ?from { BIND("load service from" AS ?service) } # SERVICE'
    assert values(backends, f"```{sparql}```") == ["load service from", None, None]


def test_a_costly_query_is_stopped(backends):
    sparql = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"
    assert "time limit of 0.5 seconds" in ask(backends, sparql, sparql_seconds=0.5).summary


@pytest.mark.parametrize(
    ("sparql", "status", "words"),
    [
        ("", "needs_input", "such as"),
        ("SELECT * {", "unsupported", "not valid SPARQL"),
        ("SELECT * { ?s ex:nothing ?o }", "not_found", "no rows"),
        pytest.param("#" * 20_000, "unsupported", "limit is 10,000", id="long"),
        pytest.param("SELECT * " + "{" * 9_000, "unsupported", "That ", id="deep"),
    ],
)
def test_a_bad_query_is_an_answer(backends, sparql, status, words):
    answer = ask(backends, sparql)
    assert (answer.status, answer.to_json()["data"]["rows"]) == (status, [])
    assert words in answer.summary


def test_ask_and_construct(backends):
    assert values(backends, "ASK { ex:Cohort_all a ex:Cohort }") == [True]
    triple = values(backends, "CONSTRUCT WHERE { ex:Cohort_all ex:loanCount ?n }")
    assert triple == ["ex:Cohort_all", "ex:loanCount", 400]


def test_rows_stop_at_the_limit_and_every_one_is_on_a_page(backends):
    graph = KnowledgeGraph(
        backends.home.generations, backends.graph_sources(), SparqlSettings(sparql_rows=60)
    )
    query, shown = SparqlQuery(sparql=EVERYTHING), 0
    while query:
        answer = graph.answer(query)
        blocks = render(answer).blocks
        assert faults(blocks) == []
        assert "stopped at the limit of 60 rows" in text_of(blocks)
        shown += len(next(block for block in blocks if block["type"] == "table")["rows"]) - 1
        query = next((step.query for step in answer.steps if step.label == "More"), None)
    assert shown == 60


def test_a_wide_result_fits_slack_and_the_download_is_whole(backends):
    cells = " ".join(f'BIND("={"x" * 300}" AS ?v{n})' for n in range(25))
    query = SparqlQuery(sparql=f"SELECT * {{ {cells} }}")
    blocks = render(backends.graph.answer(query)).blocks
    assert faults(blocks) == []
    assert "The CSV has it all" in text_of(blocks)
    assert (
        backends.graph.answer(query.but(view="csv")).download.content.count(f"'={'x' * 300}") == 25
    )


def test_the_graph_follows_the_book_and_joins_the_law(home):
    backends = Backends(home)
    count = "SELECT ?n { ex:Cohort_all ex:loanCount ?n }"
    for repaid in (1, 2):
        book = counted_book(({"purpose": 'a "b"'}, 1, repaid), ({"purpose": 'a_"b"'}, 0, 1))
        backends.loans.replace(book, OWN)
        assert values(backends, count) == [2 + repaid]
    backends.statutes.load_sample()

    backends.graph.write_turtle(exported := io.BytesIO())
    graph = rdflib.Graph().parse(data=exported.getvalue(), format="turtle")
    assert (
        len(set(graph.subjects(rdflib.URIRef(f"{EX}cohortType"), rdflib.Literal("purpose")))) == 2
    )
    assert (
        set(graph.subjects()) >= {subject for subject, _, _ in backends.statutes.triples()} != set()
    )


def test_the_commands(backends):
    home = backends.home.path
    done = munshi("sparql", "SELECT ?n { ex:Cohort_all ex:loanCount ?n }", MUNSHI_HOME=home)
    assert (done.returncode, done.stdout.split()) == (0, ["n", "400"])
    refused = munshi("sparql", "-", stdin="DROP ALL", MUNSHI_HOME=home)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "read-only" in refused.stderr
    assert "ex:Cohort_grade_A" in munshi("turtle", MUNSHI_HOME=home).stdout
