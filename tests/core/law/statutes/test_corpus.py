import json
from contextlib import closing

import pytest
import sqlalchemy as sa
from rdflib import Graph

from core.errors import InputError, UnavailableError
from core.graph.namespace import EX
from core.law.citations import core_codes
from core.law.statutes.corpus import Corpus
from core.storage.home import Home
from tests.core.law.statutes.act_files import NAME, written


@pytest.fixture
def corpus(home):
    return Corpus(home)


def act_file(folder, name, texts, file="act.json"):
    """`texts` has each section's text, or its title and text."""
    pairs = {n: text if isinstance(text, tuple) else ("", text) for n, text in texts.items()}
    rows = [{"section": n, "title": title, "text": text} for n, (title, text) in pairs.items()]
    return written(folder, file, json.dumps({"act": name, "sections": rows}))


def test_an_empty_home(corpus):
    assert (
        corpus.holding().origin,
        corpus.version(),
        tuple(corpus.snapshot().all_provisions()),
    ) == ("empty", "", ())


def test_the_sample_covers_every_act_with_marked_summaries(corpus):
    corpus.load_sample()
    assert corpus.holding().origin == "sample"
    assert tuple(corpus.snapshot().acts) == core_codes()
    assert len(tuple(corpus.snapshot().all_provisions())) >= 80
    assert all(
        "summary" in provision.cautions[0] for provision in corpus.snapshot().all_provisions()
    )
    assert not any(act.complete for act in corpus.snapshot().acts.values())


def test_the_old_codes_are_not_in_force_and_have_loaded_twins(corpus):
    corpus.load_sample()
    old = [provision for provision in corpus.snapshot().all_provisions() if not provision.in_force]
    assert {provision.act for provision in old} == {"IPC", "CrPC", "IEA"}
    for provision in old:
        (twin,) = corpus.snapshot().equivalents(*provision.key)
        assert corpus.snapshot().get(*twin.key).in_force
        assert twin.inferred == (provision.act == "IEA")
    assert corpus.snapshot().equivalents("IPC", "420")[0].subsection == "(4)"


def test_real_acts_replace_the_sample_and_it_never_returns(corpus, tmp_path):
    corpus.load_sample()
    report = corpus.load([written(tmp_path, "act.md")])
    corpus.load_sample()
    assert report.lines[0] == f"{NAME} (SLA): 5 sections."
    assert (corpus.holding().origin, list(corpus.snapshot().acts)) == ("own", ["SLA"])


def test_loading_an_act_again_replaces_it_and_no_other(corpus, tmp_path):
    corpus.load([written(tmp_path, "act.md"), act_file(tmp_path, "NI Act", {1: "One."})])
    report = corpus.load([act_file(tmp_path, NAME.upper(), {1: "New."})])
    assert "It replaces the copy from act.md, which had 5" in report.lines[0]
    assert [(p.id, p.text) for p in corpus.snapshot().all_provisions()] == [
        ("NIA_1", "One."),
        ("SLA_1", "New."),
    ]


def test_the_version_follows_the_content_across_processes(corpus, tmp_path):
    corpus.load([written(tmp_path, "act.md")])
    before = corpus.snapshot()
    with closing(Home()) as other:
        Corpus(other).load([written(tmp_path, "act.md")])
        assert corpus.snapshot() is before
        Corpus(other).load([act_file(tmp_path, NAME, {1: "New."})])
    assert corpus.version() != before.version
    assert corpus.snapshot().get("SLA", "1").text == "New."


def test_an_own_act_is_recognised_by_name_and_code(corpus, tmp_path):
    corpus.load([written(tmp_path, "act.md")])
    snapshot = corpus.snapshot()
    for question in ("section 3-A of the seed lenders act", "s. 3A SLA", "SL Act section 3a"):
        assert [(c.act, c.section) for c in snapshot.citations(question)] == [("SLA", "3A")]
    assert snapshot.resolve_act("The Seed Lenders Act") == "SLA"
    assert snapshot.resolve_act("Seed Lenders (Amendment) Act") is None


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("Consumer Protection Act, 1986", "CPA1986"),
        ("Indian Companies Act, 1913", "ICA1913"),
        ("Negotiable Instruments (Amendment) Act, 2018", "NIAA"),
        ("THE NEGOTIABLE INSTRUMENTS ACT 1881", "NIA"),
        ("crpc", "CrPC"),
    ],
)
def test_only_the_act_itself_takes_a_known_code(corpus, tmp_path, name, code):
    corpus.load([act_file(tmp_path, name, {1: "One."})])
    assert list(corpus.snapshot().acts) == [code]


def test_acts_with_the_same_initials_do_not_replace_each_other(corpus, tmp_path):
    for name in ("Companies Act, 2013", "Companies Act, 1956", "Customs Act, 1962"):
        corpus.load([act_file(tmp_path, name, {1: name})])
    assert sorted(corpus.snapshot().acts) == ["CA", "CA1956", "CA1962"]
    assert corpus.snapshot().resolve_act("Companies Act 1956") == "CA1956"


def test_the_parts_of_an_act_are_joined(corpus, tmp_path):
    act_file(tmp_path / "acts", NAME, {10: "Ten."}, "a.json")
    act_file(tmp_path / "acts", NAME, {1: "One.", 2: "Two."}, "b.json")
    written(tmp_path / "acts", "README.md", "# About")
    report = corpus.load([tmp_path / "acts"])
    assert [provision.section for provision in corpus.snapshot().all_provisions()] == [
        "1",
        "2",
        "10",
    ]
    assert "  Gaps in the numbering: 3-9." in report.lines
    assert report.lines[-1].startswith("Skipped. Cannot read README.md")


def test_defects_are_reported_and_marked(corpus, tmp_path):
    reports = (
        "Every officer shall report all arrests to the District Magistrate before the day ends."
    )
    texts = {
        1: ("Detention", reports),
        2: ("Officer to report arrests 3. Fees", reports),
        3: ("Fees", ""),
        4: ("Costs", "[Costs.] Rep. by Act 1 of 2012, s. 2."),
    }
    report = "\n".join(corpus.load([act_file(tmp_path, NAME, texts)]).lines)
    wrong, right, empty, repealed = tuple(corpus.snapshot().all_provisions())
    assert "SLA s. 1 is marked as damaged: it carries the text of SLA s. 2" in report
    assert "Empty, and marked as damaged: 3." in report
    assert "damaged" in wrong.cautions[0]
    assert (right.title, right.cautions) == ("Officer to report arrests", ())
    assert empty.damaged
    assert (repealed.repealed, repealed.in_force, repealed.damaged) == (True, False, False)


def test_a_copy_that_lost_its_sub_section_numbers_is_abridged(corpus, tmp_path):
    texts = {n: f"Rule {n}.\nNothing in sub-section (1) binds a minor." for n in range(1, 6)}
    corpus.load([act_file(tmp_path, NAME, texts)])
    assert all(
        "abridged" in provision.cautions[0] for provision in corpus.snapshot().all_provisions()
    )


def test_a_limitation_act_without_its_schedule_gets_marked_summaries(corpus, tmp_path):
    corpus.load([act_file(tmp_path, "Limitation Act, 1963", {1: "One."})])
    mortgage = corpus.snapshot().get("LA", "article 62")
    assert mortgage.summary
    assert "twelve years" in mortgage.text
    assert "Article 2" in corpus.snapshot().instruments["LA-Schedule"].gaps


def test_references_stay_within_the_act_that_is_meant(corpus, tmp_path):
    texts = {
        1: "Sections 2 and 3 override section 6 of the Negotiable Instruments Act, 1881.",
        2: "Section 3 of the Companies Act, 2013 and section 1 or section 3 of that Act apply.",
        3: "This section 3 is subject to section 99.",
    }
    cheques = act_file(tmp_path, "NIA", {6: "A cheque."}, "nia.json")
    corpus.load([act_file(tmp_path, NAME, texts), cheques])
    assert corpus.snapshot().references("SLA", "1") == (("SLA", "2"), ("SLA", "3"), ("NIA", "6"))
    assert (
        corpus.snapshot().references("SLA", "2") == corpus.snapshot().references("SLA", "3") == ()
    )
    assert corpus.snapshot().referrers("NIA", "6") == (("SLA", "1"),)


def test_twins_are_inferred_where_no_table_is_loaded(corpus, tmp_path):
    maps = "A map drawn by a surveyor is presumed to show the boundaries truly."
    seals = "A seal affixed by a notary need not be proved by any witness."
    old = act_file(tmp_path, "IEA", {7: maps, 8: "Juries may ask questions.", 9: seals}, "old.json")
    corpus.load([old, act_file(tmp_path, "BSA", {5: f"(1) {maps}\n(2) {seals}", 6: "Repeal."})])
    assert [(t.section, t.inferred) for t in corpus.snapshot().equivalents("BSA", "5")] == [
        ("7", True),
        ("9", True),
    ]
    assert corpus.snapshot().equivalents("IEA", "8") == ()


def test_replacements_and_references_are_edges(corpus):
    corpus.load_sample()
    graph = Graph()
    for triple in corpus.triples():
        graph.add(triple)

    def labels(pattern):
        query = f"SELECT ?label {{ {pattern} . ?p rdfs:label ?label }}"
        return [str(row.label) for row in graph.query(f"PREFIX ex: <{EX}> {query}")]

    assert labels("ex:Provision_IPC_302 ex:replacedBy ?p") == ["BNS s. 103"]
    assert labels("ex:Provision_NIA_139 ex:refersTo ?p") == ["NIA s. 138"]
    assert labels("ex:Provision_BSA_63 ex:inferredToReplace ?p") == ["IEA s. 65B"]
    assert labels("ex:Provision_BNS_103 ex:inferredToReplace ?p") == []


def test_a_bad_file_or_a_missing_pack_changes_nothing(corpus, tmp_path):
    corpus.load_sample()
    before = corpus.version()
    with pytest.raises(InputError, match=r"bad\.json"):
        corpus.load([written(tmp_path, "act.md"), written(tmp_path, "bad.json", "{")])
    with pytest.raises(InputError, match="No Act was found"):
        corpus.load([written(tmp_path / "notes", "a.md", "Notes").parent])
    with pytest.raises(UnavailableError):
        corpus.load_pack()
    assert corpus.version() == before


def test_a_write_that_fails_midway_leaves_the_old_acts(home, corpus, tmp_path):
    corpus.load_sample()
    before = tuple(corpus.snapshot().all_provisions())
    with home.db.write() as connection:
        connection.exec_driver_sql(
            "CREATE TRIGGER full BEFORE INSERT ON statute_corpus BEGIN SELECT RAISE(ABORT, ''); END"
        )
    with pytest.raises(sa.exc.DBAPIError):
        corpus.load([written(tmp_path, "act.md")])
    assert tuple(Corpus(home).snapshot().all_provisions()) == before
