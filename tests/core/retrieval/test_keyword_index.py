import pytest

from core.retrieval.keyword_index import KeywordDocument, KeywordIndex, KeywordRecord, idf
from core.retrieval.keywords import stems

FIELDS = ("title", "text")


def document(name, *texts, stamp="1"):
    records = [KeywordRecord(at, {"text": text}) for at, text in enumerate(texts)]
    return KeywordDocument(name, stamp, records)


def found(index, text, **options):
    hits = index.search({"text": dict.fromkeys(stems(text), 1.0)}, limit=10, **options)
    return [(hit.document, hit.id) for hit in hits]


@pytest.fixture(params=["disk", "memory"])
def index(request, tmp_path):
    index = KeywordIndex(tmp_path if request.param == "disk" else None, FIELDS)
    index.write(
        [
            document("NIA", "dishonoured cheques", "notice demanded"),
            document("RDB", "recovery notices"),
        ]
    )
    return index


def test_a_score_is_bm25_times_the_terms_weight(index):
    [hit] = index.search({"text": {"chequ": 3.0}}, limit=5)
    assert hit.score == pytest.approx(3 * idf(1, 3))
    assert index.frequencies("text", ["notic", "absent"]) == [2, 0]


def test_a_search_can_be_kept_to_the_records_that_have_a_term(index):
    assert found(index, "notice", having=("text", ["demand", "absent"])) == [("NIA", 1)]


def test_a_search_can_be_kept_to_some_documents(index):
    assert found(index, "recovery notice") == [("RDB", 0), ("NIA", 1)]
    assert found(index, "recovery notice", documents=["NIA"]) == [("NIA", 1)]
    assert found(index, "recovery notice", documents=[]) == found(index, "the") == []


def test_a_document_is_replaced_and_removed_whole(index):
    index.write([document("NIA", "holder", stamp="2"), document("empty")], remove=["RDB"])
    assert index.stamps() == {"NIA": "2", "empty": "1"}
    assert found(index, "notice holder") == [("NIA", 0)]


def test_a_failed_write_changes_nothing(index):
    def failing():
        yield document("NIA", "holder")
        raise OSError

    with pytest.raises(OSError):
        index.write(failing())
    index.write([document("TPA", "mortgage")])
    assert found(index, "cheque holder") == [("NIA", 0)]
    assert len(index) == 4


def test_a_reader_sees_another_writers_commit(tmp_path):
    reader = KeywordIndex(tmp_path, FIELDS)
    assert found(reader, "mortgage") == []
    KeywordIndex(tmp_path, FIELDS).write([document("TPA", "mortgage")])
    assert found(reader, "mortgage") == [("TPA", 0)]
