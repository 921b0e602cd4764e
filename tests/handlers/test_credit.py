import csv
import io

import pytest

from core.context import Context
from core.query import ModelQuery
from tests.support.block_rules import walk

ARGUMENTS = "/predict amount=150000 income=900k grade=B"


@pytest.fixture(autouse=True)
def credit(assistant):
    assistant.run(ModelQuery(), Context())
    return assistant.backends.credit


def inputs_of(modal):
    return {b["block_id"]: b["element"] for b in modal["blocks"] if b["type"] == "input"}


def test_arguments_are_scored_at_once_and_only_the_asker_sees_it(either_slack, credit):
    asha = either_slack.member()
    card = asha.command(ARGUMENTS, either_slack.channel()).reply
    assert card.only_for == asha.id
    assert {"Accept", "Override", "Adjust", "Share"} <= set(card.labels)
    (record,) = credit.ledger.latest_of(asha.id, 5)
    assert record.inputs == {"loan_amnt": 150000, "annual_inc": 900000, "grade": "B"}
    assert f"{record.probability:.1%}" in card.words


def test_the_form_shows_each_error_at_its_field(either_slack, credit):
    asha = either_slack.member()
    asha.command("/predict")
    typed = {"loan_amnt": "lots", "dti": "-4", "int_rate": "12", "fico": "90"}
    errors = asha.submit(typed).ack["errors"]
    assert set(errors) == {"loan_amnt", "dti", "fico"}
    assert "0 to 100%" in errors["dti"]
    assert set(asha.submit({}).ack["errors"]) == {"loan_amnt"}
    assert set(asha.submit({"loan_amnt": "5000"}).ack["errors"]) == {"loan_amnt"}
    assert credit.ledger.latest_of(asha.id, 5) == []


def test_the_forms_result_goes_to_direct_messages_and_takes_a_what_if(slack):
    asha = slack.member()
    asha.command("/predict", slack.channel())
    card = asha.submit({"loan_amnt": "1.5 lakh", "grade": "C", "monthly_inc": "30,000"}).reply
    assert card.channel == asha.dm
    assert "amount ₹1,50,000" in card.words
    after = asha.say("what if income were 60k", thread=card.ts).reply
    assert all(text in after.words for text in ("Before", "After", "₹30,000", "₹60,000"))


def test_adjust_opens_the_form_filled_in_and_compares(slack):
    asha = slack.member()
    asha.click(asha.command(ARGUMENTS).reply, "Adjust")
    form = inputs_of(asha.modal)
    assert form["monthly_inc"]["initial_value"] == "75000"
    assert form["grade"]["initial_option"]["value"] == "B"
    assert "addr_state" not in form
    card = asha.submit({"grade": "E"}).reply
    assert "rises from" in card.words
    assert "monthly income ₹75,000" in card.words


def test_a_refused_application_opens_in_the_form_to_be_put_right(slack):
    asha = slack.member()
    card = asha.command("/predict amount=15000 dti=250").reply
    assert "Accept" not in card.labels
    asha.click(card, "Open the form")
    assert inputs_of(asha.modal)["dti"]["initial_value"] == "250"
    assert "Accept" in asha.submit({"dti": "25"}).reply.labels


def test_accept_is_recorded_once(slack, credit):
    asha = slack.member()
    card = asha.command(ARGUMENTS).reply
    assert "accepting" in asha.click(card, "Accept").reply.words
    asha.click(card, "Accept")
    (record,) = credit.ledger.latest_of(asha.id, 5)
    assert [(r.user, r.decision) for r in record.reviews] == [(asha.id, record.decision)]


def test_a_colleague_overrides_a_shared_decision_with_a_reason(slack, credit):
    asha, ravi, channel = slack.member(), slack.member(), slack.channel()
    sent = asha.click(asha.command(ARGUMENTS, channel).reply, "Share")
    (card,) = [message for message in sent.replies if not message.only_for]
    ravi.click(card, "Override")
    assert set(ravi.submit({"decision": "decline", "reason": " "}).ack["errors"]) == {"reason"}
    note = ravi.submit({"decision": "decline", "reason": "Forged payslips <!channel>"}).reply
    assert (note.channel, note.thread) == (channel, card.ts)
    (record,) = credit.ledger.latest_of(asha.id, 5)
    assert record.decision == "approve"
    assert [(r.user, r.decision, r.reason) for r in record.reviews] == [
        (ravi.id, "decline", "Forged payslips <!channel>")
    ]


def test_sharing_records_no_second_decision_but_asking_again_does(slack, credit):
    asha, channel = slack.member(), slack.channel()
    asha.command("/predict", channel)
    card = asha.submit({"loan_amnt": "15000", "grade": "B"}).deliver(retry=1).reply
    for _ in range(2):
        asha.click(card, "Share in channel")
    assert len(credit.ledger.latest_of(asha.id, 5)) == 1
    asha.command("/predict amount=15000 grade=B")
    assert len(credit.ledger.latest_of(asha.id, 5)) == 2


def test_a_share_button_of_the_first_release_still_works(slack):
    asha, channel = slack.member(), slack.channel()
    card = asha.command(ARGUMENTS, channel).reply
    (button,) = [node for node in walk(card.blocks) if node.get("action_id") == "share"]
    released = button | {"value": " ".join(button["value"].split()[:2])}
    assert any(not message.only_for for message in asha.act(card, released).replies)


def test_two_files_in_one_message_are_both_recorded(slack, credit):
    asha, content = slack.member(), b"loan_amnt,grade\n15000,B\n"
    asha.say("", files={"a.csv": content, "b.csv": content})
    assert credit.erase_user(asha.id) == 2


def test_the_buttons_of_an_erased_decision_say_so(slack, credit):
    asha = slack.member()
    card = asha.command(ARGUMENTS).reply
    credit.erase_user(asha.id)
    assert "not on record" in asha.click(card, "Accept").reply.words


def test_a_file_in_a_direct_message_comes_back_scored(slack):
    content = b"ref,loan_amnt,grade\n=1+1,150000,B\nb,-5,B\n"
    reply = slack.member().say("", files={"today.csv": content}).reply
    assert "Scored 1 of 2 rows" in reply.words
    good, bad = csv.DictReader(io.StringIO(slack.uploads[-1].content.decode("utf-8-sig")))
    assert (good["ref"], good["decision"]) == ("'=1+1", "approve")
    assert (bad["decision"], bad["problem"][:14]) == ("", "Amount must be")


def test_a_file_with_too_many_rows_is_refused_before_any_is_scored(slack, credit, monkeypatch):
    monkeypatch.setattr("handlers.features.credit.MAX_FILE_ROWS", 2)
    asha = slack.member()
    reply = asha.say("", files={"a.csv": b"loan_amnt,grade\n" + b"5000,B\n" * 3}).reply
    assert "more than 2 rows" in reply.words
    assert credit.erase_user(asha.id) == 0


def test_applications_dropped_in_a_channel_are_not_scored_or_kept_there(slack, credit):
    asha, content = slack.member(), b"name\tamount\tgrade\nPriya Testwala\t150000\tB\n"
    sent = asha.say("", slack.channel(), mention=True, files={"applications.tsv": content})
    assert "direct message" in sent.reply.words
    assert "Testwala" not in sent.reply.words
    assert credit.erase_user(asha.id) == 0


def test_a_failed_rule_is_shown_and_the_largest_amount_can_be_tried(slack, credit):
    asha = slack.member()
    card = asha.say("approve 8 lakh 12 months cibil 780 income 25000 per month").reply
    assert all(text in card.words for text in ("Decline", "Affordability", "times the monthly"))
    largest = asha.say("how much can we lend?", thread=card.thread or card.ts).reply
    assert "Accept" not in largest.labels
    (label,) = (it for it in largest.labels if it.startswith("Try amount"))
    assert "Approve (was decline)" in asha.click(largest, label).reply.words
    assert [it.kind for it in credit.ledger.latest_of(asha.id, 5)] == ["what_if", "single"]
