import pytest

from tests.handlers.asking import BY_GRADE, entries, has_table


def test_its_prompts_come_from_the_loaded_data_and_all_work(slack, assistant):
    for pack in ("loans", "statutes", "cases"):
        assistant.library.ensure(pack)
    asha = slack.member()
    asha.say(BY_GRADE)
    asha.open_app("messages")
    prompts = [prompt["message"] for prompt in slack.prompts[asha.dm]]
    assert len(prompts) == 4 and prompts[0] in assistant.backends.loans.examples()
    for prompt in prompts:
        asha.say(prompt)
    assert {entry.outcome for entry in entries(slack, asha)} == {"answered"}


def test_its_prompts_keep_to_the_viewers_areas(empty_slack, assistant):
    assistant.library.ensure("statutes")
    empty_slack.hire(assistant, access_loans="U0NOBODY", access_credit="U0NOBODY")
    lawyer, guest = empty_slack.member(), empty_slack.member(is_restricted=True)
    for member in (lawyer, guest):
        member.open_app("messages")
    assert guest.dm not in empty_slack.prompts
    for prompt in empty_slack.prompts[lawyer.dm]:
        lawyer.say(prompt["message"])
    assert {entry.areas for entry in entries(empty_slack, lawyer)} == {"", "law"}


@pytest.mark.parametrize("fails", [False, True])
def test_it_shows_a_status_while_working_and_then_clears_it(
    slack, assistant, stall, monkeypatch, fails
):
    monkeypatch.setattr("handlers.turn.NOTICE_AFTER", 0.01)
    if fails:
        monkeypatch.setattr(assistant.backends.loans, "answer", None)
    gate = stall("cohort")
    with slack.at_once():
        sent = slack.member().say(BY_GRADE)
        slack.wait_until(lambda: slack.statuses)
        gate.set()
    assert slack.statuses == {(sent.channel, sent.ts): ["processing", "active"]}
    assert has_table(sent.reply) != fails and sent.reply.earlier == []


def test_an_app_from_the_first_manifest_works_without_it(slack, caplog):
    slack.install_first_release()
    asha = slack.member()
    assert "for example" in asha.open_app("messages").reply.text
    assert has_table(asha.say(BY_GRADE).reply)
    assert not slack.prompts and not [r for r in caplog.records if r.levelname == "ERROR"]
