import shutil
import signal
import subprocess
import sys

import pytest
from rdflib import Graph

from core.context import Context
from core.errors import InputError, UnavailableError
from core.graph.namespace import EX
from core.law.cases.backend import Cases
from core.law.cases.index import vectors
from core.law.cases.index.vectors import space
from core.law.cases.reading import open_document
from core.query import CaseSearchQuery, SimilarCasesQuery
from core.retrieval.store import Space
from tests.support.judgments import (
    ALLOWED,
    CHEQUE_FACTS,
    LIBRARY,
    PRIVATE,
    labelled,
    library,
    write,
)

ANYONE = Context()
CHEQUES = CaseSearchQuery(text="dishonoured cheque")


def stored_ids(home, origin="own"):
    return home.search.case_store.ids(space(origin, home.search.encoder.fingerprint))


def test_one_vector_a_sentence_with_its_metadata(shelf):
    home, _ = shelf
    assert stored_ids(home) == {
        f"{name}_sent_{n}" for name, text in LIBRARY.items() for n in range(text.count("\n"))
    }
    where = Space("training_data", home.search.encoder.fingerprint, split_by="role")
    vector = home.search.encoder.embed_queries(CHEQUE_FACTS[:1])[0]
    (hit,) = home.search.case_store.query(
        where, vector, limit=1, where={"role": ["Facts"]}, with_metadata=True
    )
    assert hit.id == "file_1_sent_3"
    assert hit.metadata == {
        "text": CHEQUE_FACTS[0],
        "role": "Facts",
        "case_id": "file_1",
        "sentence_index": 3,
        "confidence": 1.0,
        "user_uploaded": False,
        "court": "Supreme Court of India",
        "category": "Cheque dishonour",
        "scope": "workspace",
    }


def test_real_judgments_replace_the_sample_and_its_vectors(home, tmp_path):
    cases = Cases(home)
    assert cases.holding().origin == "empty"
    cases.load_sample()
    cases.index()
    assert "invented" in cases.answer(CHEQUES, ANYONE).source
    assert stored_ids(home, "sample")

    cases.load([write(tmp_path / "files", {"फ़ैसला": PRIVATE})])
    assert (cases.holding().origin, cases.holding().indexed) == ("own", False)
    early = cases.answer(CHEQUES, ANYONE)
    assert [item.case_id for item in early.items] == ["फ़ैसला"]
    assert "keywords alone" in early.text and "invented" not in early.text
    cases.index()
    assert stored_ids(home, "sample") == set()
    assert all(vector_id.isascii() for vector_id in stored_ids(home))
    assert cases.holding().indexed and not cases.answer(CHEQUES, ANYONE).notes


def test_a_correction_stays_through_a_reload_that_moves_the_sentence(tmp_path):
    with library(tmp_path) as (home, cases):
        cases.correct_role("file_1", 4, "Issue", ANYONE)
        again = cases.load([tmp_path / "files"])
        assert "0 added, 0 replaced, 5 unchanged" in again.lines[0]

        shorter = labelled("Harvest Credit Ltd. v. Mohan Talwar", CHEQUE_FACTS[1:])
        cases.load([write(tmp_path / "revised", {"file_1": shorter})])
        cases.index()
        moved = cases.judgment("file_1", ANYONE).sentences[3]
        assert (moved.text, moved.role, moved.labelled_by) == (CHEQUE_FACTS[1], "Issue", "person")
        assert sum(name.startswith("file_1_") for name in stored_ids(home)) == shorter.count("\n")
        found = cases.answer(CaseSearchQuery(text="bounced cheque", roles=("Issue",)), ANYONE)
        assert found.data.excerpts[0].text == CHEQUE_FACTS[1]
        with pytest.raises(InputError, match="sentences 0 to 5"):
            cases.correct_role("file_1", 6, "Facts", ANYONE)


def test_text_without_roles_gets_marked_ones_from_the_model(home, tmp_path):
    path = tmp_path / "plain.txt"
    path.write_text("\n\n".join(["Asha Rao v. Tide Bank", *CHEQUE_FACTS, ALLOWED]))
    cases = Cases(home)
    cases.load([path])
    brief = cases.answer(CaseSearchQuery(case_id="plain"), ANYONE)
    assert all("model" in excerpt.role_mark for excerpt in brief.data.excerpts)
    assert "model" in brief.notes[-1]
    cases.correct_role("plain", 1, "Arguments of Respondent", ANYONE)
    cases.indexer.label(cases.views.open().entries[0])
    assert cases.judgment("plain", ANYONE).sentences[1].role == "Arguments of Respondent"


def test_bad_files_are_named_and_the_rest_are_loaded(home, tmp_path):
    folder = write(tmp_path / "files", {"good": PRIVATE})
    write(folder / "inner", {"good": LIBRARY["file_1"]})
    (folder / "broken.pdf").write_bytes(b"%PDF-1.7 and nothing more")
    (folder / "photo.png").write_bytes(b"\x89PNG")
    cases = Cases(home)
    with pytest.raises(InputError, match=r"broken\.pdf"):
        cases.load([folder / "broken.pdf"])
    assert cases.holding().origin == "empty"
    report = "\n".join(cases.load([folder]).lines)
    for told in ("2 added", "broken.pdf", "photo.png", "is good-2"):
        assert told in report


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_utf8(home, tmp_path):
    cases = Cases(home)
    cases.load([write(tmp_path / "files", {"caf\udce9": PRIVATE})])
    assert cases.find("Zephyr", ANYONE) == ["caf\ufffd"]


def test_an_interrupted_index_resumes_where_it_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "_BATCH_SENTENCES", 1)

    def stop(task, done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    with library(tmp_path, index=False) as (home, cases):
        with pytest.raises(KeyboardInterrupt):
            cases.index(stop)
        kept, totals = len(stored_ids(home)), []
        cases.index(lambda task, done, total: totals.append(total))
        assert 0 < kept == len(stored_ids(home)) - totals[0]
        cases.index(lambda *_: pytest.fail("nothing was left to do"))


def test_another_encoder_rebuilds_the_vectors_and_never_mixes_them(tmp_path, monkeypatch):
    with library(tmp_path) as (home, _):
        old, ids = space("own", home.search.encoder.fingerprint), stored_ids(home)
    monkeypatch.setenv("MUNSHI_ENCODER_DIMENSIONS", "128")
    with library(tmp_path, None, index=False) as (home, cases):
        assert not cases.holding().indexed
        assert "keywords alone" in cases.answer(CHEQUES, ANYONE).text
        cases.index()
        assert (stored_ids(home), home.search.case_store.ids(old)) == (ids, set())
        assert not cases.answer(CHEQUES, ANYONE).notes


def test_everything_derived_can_be_lost(tmp_path):
    with library(tmp_path) as (home, cases):
        before = cases.answer(CHEQUES, ANYONE).items
    for derived in ("chroma", "generations", "keywords"):
        shutil.rmtree(home.path / derived)
    with library(tmp_path, None, index=False) as (_, cases):
        assert "keywords alone" in cases.answer(CHEQUES, ANYONE).text
        cases.index()
        after = cases.answer(CHEQUES, ANYONE)
        assert (after.items, after.notes) == (before, ())


@pytest.mark.parametrize("query", [CHEQUES, SimilarCasesQuery(case_id="file_2")])
def test_with_the_store_away_answers_run_on_keywords(shelf, monkeypatch, query):
    def away(*_, **__):
        raise UnavailableError("The store is away.")

    monkeypatch.setattr(shelf[0].search.case_store, "query", away)
    answer = shelf[1].answer(query, ANYONE)
    assert "file_1" in [item.case_id for item in answer.items]
    assert "Matched on keywords alone. The store is away." in answer.notes


KILLED_UPLOAD = """
import os, signal, sys
from pathlib import Path
import sqlalchemy as sa
from core.law.cases.backend import Cases
from core.context import Context
from core.storage.home import Home

@sa.event.listens_for(sa.Engine, "after_cursor_execute")
def die(connection, cursor, statement, *_):
    if statement.startswith(sys.argv[2]):
        os.kill(os.getpid(), signal.SIGKILL)

from core.law.cases.reading import open_document
Cases(Home()).uploads.add(open_document(Path(sys.argv[1]), name="x.tsv"), Context())
"""


@pytest.mark.parametrize(
    ("during", "kept"), [("INSERT INTO judgment_sentences", 0), ("UPDATE judgments SET store", 1)]
)
def test_a_killed_upload_is_whole_or_absent(home, tmp_path, during, kept):
    path = write(tmp_path, {"x": PRIVATE}) / "x.tsv"
    done = subprocess.run([sys.executable, "-c", KILLED_UPLOAD, path, during], check=False)
    assert done.returncode == -signal.SIGKILL
    cases = Cases(home)
    assert len(cases.find("Zephyr", ANYONE)) == kept
    upload = cases.uploads.add(open_document(path, name="x.tsv"), ANYONE)
    assert upload.new == (not kept)
    assert len(stored_ids(home, "upload")) == upload.entry.size == PRIVATE.count("\n")


def test_the_graph_links_cases_to_provisions_and_precedents(cases):
    graph = Graph()
    for triple in cases.triples():
        graph.add(triple)

    def ids(pattern):
        rows = graph.query(f"PREFIX ex: <{EX}> SELECT ?id {{ ?c ex:caseId ?id ; {pattern} }}")
        return {str(row.id) for row in rows}

    assert ids("ex:cites ex:Provision_NIA_138") == {"file_1", "file_2"}
    assert ids("ex:citesCase ex:Case_file_4") == {"file_2"}
