from contextlib import closing

from core.context import Context
from core.law.cases.index.vectors import space
from core.law.cases.reading import open_document
from core.query import CaseOutcomeQuery, CaseSearchQuery, SimilarCasesQuery
from tests.support.judgments import PRIVATE, library, write
from tests.support.pinecone import KEY, LoopbackPinecone
from tests.support.servers import postgres

HERE = Context(user="asha", conversation="C1")


def test_the_life_of_an_upload_on_postgresql_and_pinecone(tmp_path, monkeypatch):
    with postgres() as database, closing(LoopbackPinecone()) as pinecone:
        monkeypatch.setenv("MUNSHI_DATABASE_URL", database.url)
        monkeypatch.setenv("PINECONE_API_KEY", KEY)
        monkeypatch.setenv("PINECONE_HOST", pinecone.url)
        with library(tmp_path) as (home, cases):
            path = write(tmp_path, {"x": PRIVATE.replace("rent", "re\0nt")}) / "x.tsv"
            case_id = cases.uploads.add(open_document(path, name="x.tsv"), HERE).entry.case_id
            assert not cases.uploads.add(open_document(path, name="x.tsv"), HERE).new
            cases.correct_role(case_id, 5, "Issue", HERE)
            cases.uploads.publish(case_id, HERE)
            assert cases.holding().indexed
            for query in (
                CaseSearchQuery(text="zeppelin hire", roles=("Issue",)),
                CaseSearchQuery(provision=("NIA", "138")),
                SimilarCasesQuery(case_id="file_1"),
                CaseOutcomeQuery(text="The cheque was dishonoured."),
            ):
                answer = cases.answer(query, Context())
                assert case_id in [item.case_id for item in answer.items]
                assert "keywords alone" not in answer.text

            store = home.search.case_store
            uploads = space("upload", home.search.encoder.fingerprint)
            vector = home.search.encoder.embed_queries(["zeppelin"])[0]
            (hit,) = store.query(
                uploads, vector, limit=5, where={"role": ["Issue"]}, with_metadata=True
            )
            assert (hit.metadata["user_uploaded"], hit.metadata["scope"]) == (True, "workspace")
            assert hit.metadata["text"].startswith("A zeppelin lease")
            assert cases.uploads.delete(case_id, HERE)
            assert store.ids(uploads) == set()
