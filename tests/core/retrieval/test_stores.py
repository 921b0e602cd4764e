"""One contract, on every store, and then what is particular to each."""

import subprocess
import sys
import uuid
from contextlib import ExitStack, closing
from functools import partial

import numpy as np
import pytest

from core.errors import UnavailableError
from core.retrieval.chroma import ChromaStore, server_client
from core.retrieval.embedded import EmbeddedChroma
from core.retrieval.pinecone import PineconeStore
from core.retrieval.store import Space
from tests.support.pinecone import KEY, LoopbackPinecone
from tests.support.servers import ChromaServer

ROLES = ["Facts", "Arguments of Petitioner", "Decision"]


def records(count, dimension=16, text="text"):
    vectors = np.random.default_rng(count).normal(size=(count, dimension)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    fields = [
        {"role": ROLES[n % 3], "case_id": f"c{n % 5}", "n": n, "mine": n == 0, "text": text}
        for n in range(count)
    ]
    return [f"c_sent_{n}" for n in range(count)], vectors, fields


@pytest.fixture
def space():
    return Space(f"n{uuid.uuid4().hex}", "encoder1", split_by="role")


@pytest.fixture
def service():
    with closing(LoopbackPinecone()) as running:
        yield running


@pytest.fixture
def pinecone(service):
    with closing(PineconeStore(api_key=KEY, index="munshi", host=service.url)) as store:
        yield store


@pytest.fixture(scope="module", params=["embedded", "through-the-owner", "server", "pinecone"])
def store(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("store") / "chroma"
    with ExitStack() as stack:

        def kept(thing):
            return stack.enter_context(closing(thing))

        if request.param == "server":
            yield kept(ChromaStore(partial(server_client, kept(ChromaServer(folder)).url)))
        elif request.param == "pinecone":
            yield kept(PineconeStore(api_key=KEY, index="m", host=kept(LoopbackPinecone()).url))
        else:
            if request.param == "through-the-owner":
                assert kept(EmbeddedChroma(folder)).identity
            yield kept(EmbeddedChroma(folder))


def test_an_untouched_space_is_empty(store, space):
    assert store.query(space, records(1)[1][0], limit=3) == []
    assert store.ids(space) == set()
    assert store.fetch(space, ["a"]) == {}
    store.delete(space, ["a"])
    store.drop(space)


def test_finds_the_nearest_with_cosine_scores_and_metadata(store, space):
    ids, vectors, fields = records(30)
    store.upsert(space, ids, vectors, fields)
    exact = vectors @ vectors[7]
    hits = store.query(space, vectors[7], limit=5, with_metadata=True)
    assert [hit.id for hit in hits] == [ids[n] for n in np.argsort(-exact)[:5]]
    assert [hit.score for hit in hits] == pytest.approx(np.sort(exact)[::-1][:5], abs=1e-4)
    assert hits[0].metadata == fields[7]
    assert type(hits[0].metadata["n"]) is int


@pytest.mark.parametrize(
    "where",
    [
        {"role": ["Facts"]},
        {"role": ROLES[1:]},
        {"case_id": ["c2"]},
        {"role": ["Facts"], "case_id": ["c0", "c1"], "mine": [False]},
        {"role": ["Issue"]},
        {"case_id": []},
    ],
)
def test_filters(store, space, where):
    ids, vectors, fields = records(30)
    store.upsert(space, ids, vectors, fields)
    wanted = {i for i, f in zip(ids, fields, strict=True) if all(f[k] in where[k] for k in where)}
    assert {hit.id for hit in store.query(space, vectors[0], limit=50, where=where)} == wanted


def test_writing_again_replaces_the_whole_record(store, space):
    ids, vectors, fields = records(3)
    store.upsert(space, ids, vectors, fields)
    store.upsert(space, ids[:1], vectors[1:2], [{"role": "Decision"}])
    assert store.query(space, vectors[0], limit=5, where={"role": ["Facts"]}) == []
    hits = {
        hit.id: hit.metadata for hit in store.query(space, vectors[1], limit=5, with_metadata=True)
    }
    assert hits[ids[0]] == {"role": "Decision"}
    assert store.fetch(space, [ids[0], "absent"]) == {ids[0]: pytest.approx(vectors[1], abs=1e-5)}


def test_more_records_than_one_batch_or_page_holds(store, space):
    ids, vectors, fields = records(2300)
    store.upsert(space, ids, vectors, fields)
    assert store.ids(space) == set(ids)
    store.delete(space, ids[:2100])
    assert store.ids(space) == set(ids[2100:])
    store.drop(space)
    assert store.query(space, vectors[0], limit=1) == []


def test_encoders_never_mix(store, space):
    ids, vectors, fields = records(6)
    other = Space(space.namespace, "encoder2", split_by="role")
    store.upsert(space, ids[:3], vectors[:3], fields[:3])
    store.upsert(other, ids[3:], vectors[3:], fields[3:])
    assert {hit.id for hit in store.query(other, vectors[0], limit=9)} == set(ids[3:])
    assert store.ids(other) == set(ids[3:])
    store.drop(space)
    assert (store.ids(space), store.ids(other)) == (set(), set(ids[3:]))


def test_pinecone_requests_stay_under_its_size_limits(service, pinecone, space):
    pinecone.upsert(space, *records(300, dimension=384, text="न" * 20_000))
    assert len(pinecone.ids(space)) == 300
    assert 400 not in service.refused


def test_pinecone_is_asked_again_after_a_429(service, pinecone, space):
    service.upsert_statuses = [429, 503]
    pinecone.upsert(space, *records(3))
    assert len(pinecone.ids(space)) == 3
    assert {429, 503} <= set(service.refused)


def test_a_pinecone_write_that_fails_in_part_raises_and_can_be_repeated(service, pinecone, space):
    service.upsert_statuses = [None, 400]
    with pytest.raises(UnavailableError):
        pinecone.upsert(space, *records(1500))
    pinecone.upsert(space, *records(1500))
    assert len(pinecone.ids(space)) == 1500


def test_a_pinecone_quota_is_named_in_pinecones_own_words(service, pinecone, space):
    service.upsert_statuses = [402]
    with pytest.raises(UnavailableError, match=r"quota .* \(402\): injected"):
        pinecone.upsert(space, *records(3))


def test_pinecone_by_the_index_host_and_with_wrong_settings(service, pinecone, space):
    pinecone.upsert(space, *records(3))
    host = service.indexes["munshi"].host
    assert len(PineconeStore(api_key=KEY, index="other", host=host).ids(space)) == 3
    with pytest.raises(UnavailableError, match="PINECONE_API_KEY"):
        PineconeStore(api_key="wrong", index="munshi", host=host).ids(space)
    with pytest.raises(UnavailableError, match="16 dimensions"):
        pinecone.upsert(space, *records(3, dimension=8))


def test_a_chroma_server_may_go_away_and_come_back(tmp_path, space):
    with closing(ChromaServer(tmp_path)) as server:
        store = ChromaStore(partial(server_client, server.url))
        store.upsert(space, *records(3))
        server.close()
        for client in (store, ChromaStore(partial(server_client, server.url))):
            with pytest.raises(UnavailableError):
                client.ids(space)
        server.start()
        assert len(store.ids(space)) == 3


def test_a_hung_chroma_server_times_out(tmp_path, space, monkeypatch):
    with closing(ChromaServer(tmp_path)) as server:
        connected, new = (ChromaStore(partial(server_client, server.url)) for _ in range(2))
        connected.upsert(space, *records(3))
        with server.hung(), monkeypatch.context() as patch:
            patch.setattr("core.retrieval.chroma.READ_SECONDS", 0.2)
            for store, pause in ((connected, 0), (new, 3600)):
                patch.setattr("core.retrieval.chroma.PAUSE_SECONDS", pause)
                with pytest.raises(UnavailableError, match="not answering"):
                    store.ids(space)
        assert len(connected.ids(space)) == 3
        with pytest.raises(UnavailableError, match="not answering"):
            new.ids(space)


def test_embedded_chroma_is_taken_over_when_its_owner_is_killed(tmp_path, space):
    script = (
        "import sys, pathlib; from core.retrieval.embedded import EmbeddedChroma;"
        "store = EmbeddedChroma(pathlib.Path(sys.argv[1]));"
        "print(store.identity, flush=True); sys.stdin.read()"
    )
    command = [sys.executable, "-c", script, tmp_path / "chroma"]
    ids, vectors, fields = records(9)
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as owner,
        closing(EmbeddedChroma(tmp_path / "chroma")) as store,
    ):
        identity = owner.stdout.readline().decode().strip()
        store.upsert(space, ids, vectors, fields)
        owner.kill()
        owner.wait()
        assert store.identity == identity
        assert store.query(space, vectors[4], limit=1)[0].id == ids[4]
