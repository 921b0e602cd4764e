import re
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from core.context import Context
from core.errors import InputError, UnavailableError
from core.law.cases.backend import Cases
from core.law.cases.index.vectors import space
from core.law.cases.reading import open_document
from core.query import CaseOutcomeQuery, CaseSearchQuery, SimilarCasesQuery
from tests.support.judgments import LIBRARY, PRIVATE, library, write

HERE = Context(user="asha", conversation="C1")
COLLEAGUE = Context(user="bela", conversation="C1")
ELSEWHERE = Context(user="asha", conversation="C2")
QUERIES = (
    CaseSearchQuery(text="dishonoured cheque for a zeppelin"),
    CaseSearchQuery(provision=("NIA", "138")),
    SimilarCasesQuery(case_id="file_1"),
    CaseOutcomeQuery(case_id="file_1"),
    CaseSearchQuery(case_name="Zephyr Aviation"),
)


@pytest.fixture
def share(cases, tmp_path):
    def add(text=PRIVATE, context=HERE):
        return cases.uploads.add(
            open_document(write(tmp_path, {"x": text}) / "x.tsv", name="निर्णय.tsv"), context
        )

    yield add
    cases.erase_user("asha")
    cases.erase_user("bela")


def seen(cases, context):
    return (
        [cases.answer(query, context) for query in QUERIES],
        cases.count_citing("NIA", "138", context),
        cases.find("Zephyr", context),
        cases.examples(context),
    )


def uploaded_vectors(home):
    return home.search.case_store.ids(space("upload", home.search.encoder.fingerprint))


def test_an_upload_changes_nothing_anywhere_else_not_even_a_score(cases, share):
    def outside():
        return seen(cases, ELSEWHERE), set(cases.triples()), cases.graph_version(), cases.holding()

    share(LIBRARY["file_3"], ELSEWHERE)
    before = outside()
    case_id = share().entry.case_id
    assert outside() == before
    assert re.fullmatch(r"upload_[0-9a-f]{8}", case_id)
    assert cases.answer(CaseSearchQuery(case_id=case_id), ELSEWHERE).status == "not_found"
    with pytest.raises(InputError, match="no judgment"):
        cases.correct_role(case_id, 0, "Facts", ELSEWHERE)

    answers, citing, found, _ = seen(cases, COLLEAGUE)
    assert all(case_id in [item.case_id for item in answer.items] for answer in answers)
    assert (citing, found) == (3, [case_id])


def test_the_same_file_is_one_case_in_a_conversation_and_another_elsewhere(share):
    first, again, other = share(), share(context=COLLEAGUE), share(context=ELSEWHERE)
    assert (again.entry.case_id, again.new) == (first.entry.case_id, False)
    assert other.new and other.entry.case_id != first.entry.case_id


def test_the_same_file_at_the_same_moment_is_one_case(cases, share, tmp_path):
    path = write(tmp_path, {"y": PRIVATE}) / "y.tsv"
    with ThreadPoolExecutor(4) as pool:
        uploads = list(
            pool.map(lambda _: cases.uploads.add(open_document(path, name="y.tsv"), HERE), range(4))
        )
    assert len({upload.entry.case_id for upload in uploads}) == 1
    assert sum(upload.new for upload in uploads) == 1


def test_only_its_uploader_publishes_it(cases, share):
    case_id = share().entry.case_id
    for refused in (cases.uploads.publish, cases.uploads.delete):
        with pytest.raises(InputError, match="Only the person"):
            refused(case_id, COLLEAGUE)
    assert cases.uploads.publish(case_id, HERE) == case_id
    answers, *_ = seen(cases, ELSEWHERE)
    assert all(case_id in [item.case_id for item in answer.items] for answer in answers)
    assert any(case_id in str(subject) for subject, _, _ in cases.triples())
    assert not share().new
    assert "published" in cases.recent_uploads("asha", 5)[0]


def test_publishing_what_the_workspace_has_adds_nothing(cases, share):
    case_id = share(LIBRARY["file_3"]).entry.case_id
    assert cases.uploads.publish(case_id, HERE) == "file_3"
    assert cases.find(case_id, ELSEWHERE) == []


def test_deleting_leaves_no_row_vector_keyword_or_cached_embedding(shelf, share):
    home, cases = shelf

    def cached():
        with closing(sqlite3.connect(next(home.cache.glob("embeddings-*.db")))) as db:
            return db.execute("SELECT count(*) FROM vectors").fetchone()

    before, embeddings = seen(cases, HERE), cached()
    entry = share().entry
    cases.correct_role(entry.case_id, 3, "Issue", HERE)
    cases.uploads.publish(entry.case_id, HERE)
    assert len(uploaded_vectors(home)) == entry.size
    assert cases.uploads.delete(entry.case_id, HERE)
    assert (seen(cases, HERE), cached(), uploaded_vectors(home)) == (before, embeddings, set())
    with closing(sqlite3.connect(home.path / "munshi.db")) as db:
        dump = "\n".join(db.iterdump())
    assert entry.case_id not in dump
    # In another process: closing a database's file would drop this one's locks on it.
    found = subprocess.run(["grep", "-rli", "zeppelin", home.path], capture_output=True, text=True)
    assert (found.returncode, found.stdout) == (1, "")


def away(*_, **__):
    raise UnavailableError("The store is away.")


def test_with_the_store_away_an_upload_and_a_delete_are_finished_later(shelf, share, monkeypatch):
    home, cases = shelf
    with monkeypatch.context() as patch:
        patch.setattr(home.search.case_store, "upsert", away)
        entry = share().entry
        answer = cases.answer(QUERIES[0], HERE)
    assert answer.items[0].case_id == entry.case_id
    assert "keywords alone" in answer.text
    cases.index()
    assert len(uploaded_vectors(home)) == entry.size

    with monkeypatch.context() as patch:
        patch.setattr(home.search.case_store, "delete", away)
        assert not cases.uploads.delete(entry.case_id, HERE)
    assert "Zephyr" not in cases.answer(QUERIES[0], HERE).text
    assert not cases.holding().indexed
    cases.index()
    assert uploaded_vectors(home) == set()


def test_a_delete_that_overtakes_the_indexing_leaves_no_vectors(shelf, share, monkeypatch):
    home, cases = shelf
    upsert = home.search.case_store.upsert

    def late(*arguments):
        cases.erase_user("asha")
        upsert(*arguments)

    monkeypatch.setattr(home.search.case_store, "upsert", late)
    share()
    assert uploaded_vectors(home) == set()


def test_another_replica_sees_an_upload_and_its_deletion(shelf, share):
    with library(shelf[0].path.parent, None, index=False) as (_, replica):
        assert "Zephyr" not in replica.answer(QUERIES[0], HERE).text
        case_id = share().entry.case_id
        answer = replica.answer(QUERIES[0], HERE)
        assert answer.items[0].case_id == case_id
        assert "keywords alone" not in answer.text
        shelf[1].uploads.delete(case_id, HERE)
        assert "Zephyr" not in replica.answer(QUERIES[0], HERE).text


def test_an_upload_does_not_displace_the_sample(home, tmp_path, keywords_only):
    cases = Cases(home)
    cases.load_sample()
    cases.uploads.add(open_document(write(tmp_path, {"x": PRIVATE}) / "x.tsv", name="x.tsv"), HERE)
    assert cases.holding().origin == "sample"
    listed = cases.answer(SimilarCasesQuery(text=PRIVATE), HERE).data.cases
    assert {case.held_as for case in listed} == {"private upload", "invented"}
