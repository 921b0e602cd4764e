import numpy as np
import pytest

from core.errors import UnavailableError
from core.retrieval.encoder import Encoder
from core.retrieval.settings import SearchSettings

TEXTS = ["The cheque bounced.", "A cheque was returned unpaid by the bank. " * 3, "It rained."]


def encoder(cache, **settings):
    return Encoder(SearchSettings(**settings), cache)


def test_int8_agrees_with_sentence_transformers(tmp_path):
    quick = encoder(tmp_path).embed_documents(TEXTS)
    exact = encoder(tmp_path, encoder_runtime="torch").embed_documents(TEXTS)
    assert (quick * exact).sum(axis=1).min() > 0.97
    assert quick[0] @ quick[1] > quick[0] @ quick[2]


def test_dimensions_and_prompts_make_another_encoder(tmp_path):
    plain = encoder(tmp_path)
    short = encoder(tmp_path, encoder_dimensions=64)
    prompted = encoder(tmp_path, encoder_query_prompt="weather: ")
    assert len({plain.fingerprint, short.fingerprint, prompted.fingerprint}) == 3
    vectors = short.embed_queries(TEXTS)
    assert vectors.shape == (3, 64)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1)
    assert plain.embed_queries(TEXTS)[0] @ prompted.embed_queries(TEXTS)[0] < 0.95


def test_only_what_may_be_kept_is_cached(tmp_path):
    encoder(tmp_path).embed_documents(TEXTS, cache=False)
    assert not list(tmp_path.iterdir())
    first = encoder(tmp_path).embed_documents(TEXTS)
    assert np.array_equal(encoder(tmp_path).embed_documents(TEXTS[::-1]), first[::-1])


def test_no_encoder_is_a_clear_error(tmp_path):
    with pytest.raises(UnavailableError, match="MUNSHI_ENCODER"):
        encoder(tmp_path, encoder="none").embed_queries(TEXTS)
