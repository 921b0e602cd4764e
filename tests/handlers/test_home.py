from blocks import home
from core.datasets.loadable import DataStatus
from core.errors import UnavailableError
from tests.handlers.asking import BY_GRADE, CREDIT, LAW, entries
from tests.support.block_rules import text_of, view_faults, walk


def example_buttons(view):
    return [node for node in walk(view) if node.get("action_id", "").startswith("run:")]


def test_home_shows_what_is_loaded_and_every_example_on_it_works(either_slack, assistant):
    asha = either_slack.member()
    for pack in ("loans", "statutes", "cases"):
        assistant.library.ensure(pack)
    asha.say(CREDIT)
    asha.open_app()
    words = text_of(asha.home)
    for line in (
        assistant.backends.loans.holding().summary,
        assistant.backends.credit.health(),
        assistant.backends.credit.recent_decisions(asha.id, 1)[0],
        "Built-in sample",
        "IST",
    ):
        assert line in words
    for button in example_buttons(asha.home):
        assert asha.act(asha.home, button).reply.channel == asha.dm
    clicked = entries(either_slack, asha)[1:]
    assert {entry.outcome for entry in clicked} == {"answered"}
    assert {"cohort", "predict", "statute", "case_search"} <= {entry.route for entry in clicked}


def test_home_shows_only_what_the_viewer_may_use(empty_slack, assistant):
    slack = empty_slack
    slack.hire(assistant, access_loans="U0NOBODY", access_credit="U0NOBODY")
    lawyer, guest = slack.member(), slack.member(is_restricted=True)
    lawyer.say(LAW)
    lawyer.open_app()
    guest.open_app()
    words = text_of(lawyer.home)
    assert "Statutes" in words and "Loan book" not in words and "decisions" not in words
    assert text_of(guest.home) == "Sorry, I am not available to guest accounts."


def test_a_part_that_is_away_does_not_blank_the_page(slack, assistant, monkeypatch):
    def away(*_):
        raise UnavailableError("away")

    monkeypatch.setattr(assistant.backends.cases, "holding", away)
    monkeypatch.setattr(assistant.backends.cases, "recent_uploads", away)
    asha = slack.member()
    asha.open_app()
    assert "Judgments\nNot available" in text_of(asha.home) and example_buttons(asha.home)


def test_only_a_newcomer_is_welcomed_and_only_once(slack):
    new, old = slack.member(), slack.member()
    assert "for example" in new.open_app("messages").reply.text
    old.say(BY_GRADE)
    assert new.open_app("messages").replies == old.open_app("messages").replies == []


def test_long_empty_and_odd_content_stays_within_slacks_limits():
    odd = DataStatus(origin="own", summary="<!here> " * 900, loaded_at="2026-01-01T00:00:00+00:00")
    sections = [home.holdings({"Book": odd, "Cases": DataStatus()}, "Not/AZone"), home.examples({})]
    sections += [home.recent("Recent", ["", "\x00", "x" * 9000], when_empty="None")] * 60
    assert view_faults(home.view("About", sections)) == []
