import re
from contextlib import closing

import pytest

from core.datasets.packs import catalogue
from core.law.deadlines import rules as rules_module
from core.law.deadlines.quoting import source_for
from core.law.deadlines.rules import event_types, procedures, rules
from core.law.statutes.corpus import Corpus
from core.law.statutes.periods import periods_in
from core.settings import HomeSettings
from core.storage.home import Home
from core.text.data_files import data_file

TAGS = {
    tag for table in data_file(rules_module.__file__, "reading/words").values() for tag in table
}


CITED = re.compile(
    r"(?i)negotiable|securitisation|recovery-of-debts|insolvency|arbitration-and|companies-act"
    r"|/the-registration-act|limitation|payment-and-settlement|commercial-courts|cirp|liquidation|ibbi"
)


@pytest.fixture(scope="module")
def public_statutes(shared_data, tmp_path_factory):
    """Only the texts that the rules cite, as the whole pack takes a minute to read."""
    settings = HomeSettings(home=tmp_path_factory.mktemp("rules"), data_mirror=shared_data)
    files = [
        f for f in catalogue() if f.pack in ("statutes", "regulations") and CITED.search(f.path)
    ]
    with closing(Home(settings)) as home, pytest.MonkeyPatch.context() as patch:
        patch.setattr("core.law.statutes.ingest.public.catalogue", lambda: files)
        corpus = Corpus(home)
        corpus.load_pack()
        corpus.load_pack(pack="regulations")
        yield corpus.snapshot()


def test_the_files_name_only_what_exists():
    patterns = [way for kind in event_types().values() for way in kind.said]
    for each in (*rules().values(), *procedures().values()):
        patterns += [*each.topic, *each.unless, *getattr(each, "asked", ())]
    assert {tag for pattern in patterns for tag in pattern.split()} - TAGS == {"*", "-"}
    for rule in rules().values():
        assert rule.starts and {*rule.starts, rule.proper_start} <= event_types().keys()
        assert {rule.after, rule.assumes, rule.extends, *rule.also} - {None} <= rules().keys()
        assert rule.done in (None, *event_types())


@pytest.mark.parametrize(
    "rule", [r for r in rules().values() if not r.rests_on], ids=lambda r: r.name
)
def test_a_rules_words_set_its_period_and_stand_in_the_loaded_text(rule, public_statutes):
    assert rule.period in [mention.period for mention in periods_in(rule.words)]
    source = source_for(rule, public_statutes)
    assert source is not None
    assert rule.period in [mention.period for mention in periods_in(source.shown_text)]
