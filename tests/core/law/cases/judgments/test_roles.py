import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from core.law.cases.judgment import ROLES, Judgment, Sentence
from core.law.cases.reading.pack import build_split
from core.law.cases.roles import RoleLabeller, store
from core.law.cases.roles.sides import speaker_sides
from core.law.cases.roles.text import plain
from core.law.cases.roles.training import train
from core.law.cases.sample import sample_judgments
from core.settings import HomeSettings
from core.storage.home import Home
from tests.core.law.cases.judgments.documents import SENTENCES, as_text
from tests.support.cli import munshi


def unlabelled(texts):
    return Judgment(case_id="x", title="x", sentences=tuple(Sentence(text=text) for text in texts))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A home without BUILD, so that its model is the weak one."""
    with closing(Home(HomeSettings(home=tmp_path_factory.mktemp("roles")))) as home:
        RoleLabeller(home).prepare()
        yield home


@pytest.fixture
def copied(trained, tmp_path):
    def open_copy(**settings):
        shutil.copytree(trained.path, tmp_path / "copy", dirs_exist_ok=True)
        return closing(Home(HomeSettings(home=tmp_path / "copy", **settings)))

    return open_copy


def test_the_sample_is_marked_varied_and_has_every_role():
    sample = sample_judgments()
    assert len(sample) == 12
    assert {j.disposition for j in sample} == {"allowed", "dismissed", "partly_allowed", "remanded"}
    for judgment in sample:
        assert judgment.invented
        assert "invented" in judgment.sentences[1].text
        assert len(judgment.sentences) >= 20
        assert {sentence.role for sentence in judgment.sentences} == set(ROLES)
        assert judgment.provisions


def test_without_build_the_roles_are_marked_weak(trained):
    labeller = RoleLabeller(trained)
    judgment = labeller.label(unlabelled(SENTENCES))
    assert labeller.weak()
    assert {sentence.labelled_by for sentence in judgment.sentences} == {"weak_model"}
    assert all(0 < sentence.confidence <= 1 for sentence in judgment.sentences)
    assert (judgment.sentences[0].role, judgment.disposition) == ("Facts", "allowed")


@pytest.mark.parametrize("texts", [SENTENCES, ["..."], ["12", "ऋण", "J."]])
def test_text_without_a_heading_never_gets_none(trained, texts):
    judgment = RoleLabeller(trained).label(unlabelled([SENTENCES[0], *texts]))
    assert "None" not in {sentence.role for sentence in judgment.sentences}


def test_a_persons_role_stays(trained):
    corrected = Sentence(text=SENTENCES[0], role="Issue", confidence=1, labelled_by="person")
    judgment = unlabelled(SENTENCES[1:])
    judgment = judgment.but(sentences=(corrected, *judgment.sentences))
    assert RoleLabeller(trained).label(judgment).sentences[0] == corrected


def test_a_labelled_judgment_needs_no_model(home):
    judgment = sample_judgments()[0]
    assert RoleLabeller(home).label(judgment) == judgment
    assert home.generations.current(store.KIND) is None


def test_threads_that_need_the_model_at_once_train_it_once(home):
    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(lambda _: RoleLabeller(home).label(unlabelled(SENTENCES)), range(3)))
    assert found[0] == found[1] == found[2]
    assert len(home.generations.history(store.KIND)) == 1


def test_a_damaged_model_is_trained_again(copied):
    with copied() as home:
        before = home.generations.current(store.KIND)
        (before.path / "model.npz").write_bytes(b"PK\x03\x04 cut short")
        assert RoleLabeller(home).label(unlabelled(SENTENCES)).sentences[0].role == "Facts"
        assert home.generations.current(store.KIND).name != before.name


def test_the_weak_model_gives_way_to_build(copied, shared_data, monkeypatch):
    monkeypatch.setattr(store, "train", lambda texts, _: train(texts[:60], networks=1, epochs=20))
    with copied(data_mirror=shared_data) as home:
        labeller = RoleLabeller(home)
        right = []
        for document in build_split(home.packs, "dev")[:12]:
            found = labeller.label(unlabelled(s.text for s in document.sentences)).sentences
            right += [a.role == b.role for a, b in zip(found, document.sentences, strict=True)]
        assert not labeller.weak()
    assert found[0].labelled_by == "model"
    assert np.mean(right) > 0.8


def test_a_speaker_is_tied_to_a_side_by_the_rest_of_the_judgment():
    sentences = [
        "This appeal by the Revenue concerns a bad debt.",
        "We have heard Mr. Alpha, learned counsel for the assessee.",
        "Learned counsel for the Revenue submitted that the debt was good.",
        "Mr. Alpha contended that it had been written off.",
        "Refuting the submissions of the assessee, counsel for the appellant cited the ledger.",
        "The ledger is silent.",
    ]
    sides = speaker_sides([plain(sentence) for sentence in sentences])
    assert np.sign(sides[2:]).tolist() == [1, -1, 1, 0]


def test_a_model_of_other_features_is_trained_again(copied):
    with copied() as home:
        with home.generations.build(store.KIND) as old:
            np.savez(old.path / "model.npz", hashes=np.arange(3))
            old.meta.update(weak=False, features="others")
        assert RoleLabeller(home).label(unlabelled(SENTENCES)).sentences[0].role == "Facts"


def test_a_network_is_trained_and_run_without_loading_pytorch_here():
    script = (
        "import sys; from core.law.cases.roles import store, features, training\n"
        "model = training.train(store._sample(), networks=1, epochs=2)\n"
        "roles = model.roles(features.SentenceFeatures.of(['Appeal allowed.']))\n"
        "print(len(roles), 'torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1 False\n"


def test_munshi_label_prints_one_judgment(trained, tmp_path):
    path = tmp_path / "appeal.txt"
    path.write_text(as_text(60))
    done = munshi("label", path, MUNSHI_HOME=trained.path)
    printed = json.loads(done.stdout)
    assert printed["title"] == "Example Finance Ltd. v. Specimen Traders & Anr."
    assert (printed["date"], printed["disposition"]) == ("2031-03-04", "allowed")
    assert printed["sentences"][0]["role"] == "None"
    assert "roles are weak" in done.stderr


def test_munshi_label_refuses_a_bad_file_in_one_line(trained, tmp_path):
    path = tmp_path / "appeal.pdf"
    path.write_bytes(b"%PDF-1.7 and nothing more")
    done = munshi("label", path, MUNSHI_HOME=trained.path)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.strip().endswith("appeal.pdf is damaged, or is not a PDF.")
