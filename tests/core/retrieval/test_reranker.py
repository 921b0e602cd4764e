import pytest

from core.errors import UnavailableError
from core.retrieval.reranker import Reranker
from core.retrieval.settings import SearchSettings

QUESTION = "how soon must seized seed be given back"
PASSAGES = [
    "Seed that is seized shall be returned within forty-five days.",
    "The Inspector may seize any seed that is lent without a receipt.",
    "The keeper of a barn shall sweep it every morning.",
]


def test_it_scores_as_sentence_transformers_does():
    from sentence_transformers import CrossEncoder

    settings = SearchSettings()
    pairs = [(QUESTION, passage) for passage in PASSAGES]
    reference = CrossEncoder(settings.reranker).predict(pairs, activation_fn=lambda logit: logit)
    scores = Reranker(settings).scores(QUESTION, PASSAGES)
    assert scores == sorted(scores, reverse=True)
    assert scores == pytest.approx(reference, abs=0.7)


@pytest.mark.parametrize("settings", [{"reranker": "none"}, {"encoder": "none"}])
def test_it_can_be_turned_off(settings):
    with pytest.raises(UnavailableError, match="No reranker"):
        Reranker(SearchSettings(**settings)).scores(QUESTION, PASSAGES)


def test_a_folder_without_a_model_is_reported(tmp_path):
    with pytest.raises(UnavailableError, match="could not be loaded"):
        Reranker(SearchSettings(reranker=str(tmp_path))).scores(QUESTION, PASSAGES)
