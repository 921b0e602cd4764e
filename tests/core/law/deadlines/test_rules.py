import pytest

from core.law.deadlines import rules as rules_module
from core.law.deadlines.quoting import source_for
from core.law.deadlines.rules import event_types, procedures, rules
from core.law.statutes.periods import periods_in
from core.text.data_files import data_file

TAGS = {
    tag for table in data_file(rules_module.__file__, "reading/words").values() for tag in table
}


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
def test_a_rules_words_set_its_period_and_stand_in_the_loaded_text(rule, public_law):
    assert rule.period in [mention.period for mention in periods_in(rule.words)]
    source = source_for(rule, public_law.corpus.snapshot())
    assert source is not None
    assert rule.period in [mention.period for mention in periods_in(source.shown_text)]
